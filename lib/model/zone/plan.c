#include "model/zone/plan.h"

#include "model/clock_cuts.h"

#include <math.h>

enum { MOST_CLOCKS = 1000 };

// ---- The queries

static bool is_next(const Expr *expr) { return expr->kind == EXPR_NEXT; }

static bool is_deadlock(const Expr *expr) {
  return expr->kind == EXPR_NAME && span_is(expr->name, "deadlock");
}

static bool mentions(const Expr *expr, bool (*test)(const Expr *expr)) {
  bool found = test(expr);
  for (size_t i = 0; i < expr->count && !found; i++)
    found = mentions(expr->operands[i], test);
  return found;
}

static bool is_about_runs(const Query *query) {
  return query->kind == QUERY_LINEAR || (query->kind == QUERY_DEADLINE && query->window.universal);
}

bool query_needs_deadlocks(const Query *query) {
  return is_about_runs(query) || query->kind == QUERY_GRAPH ||
         (query->expr && mentions(query->expr, is_deadlock));
}

// A step across a closed cut leads to any later moment, so it may skip the last ones that are live.
static bool find_cuts(const Model *model, const Query *query, Constraints *found, Error *error) {
  if (!query->expr)
    return true;
  if (mentions(query->expr, is_next))
    return FAIL(error, "on zones there is no next state for X, since time passes between steps");
  const size_t before = found->count;
  const bool ok = clock_cuts(model, query->expr, found, error);
  const bool on_paths = query->kind == QUERY_LINEAR || query->kind == QUERY_DEADLINE;
  const bool crosses = found->count > before || query->window.floating ||
                       (is_about_runs(query) && query->window.from_open);
  return ok && (!on_paths || !crosses || !mentions(query->expr, is_deadlock) ||
                FAIL(error, "on zones, only EF and AG of a condition can mix deadlock with clock "
                            "comparisons or nested deadlines"));
}

bool zone_plan_accepts(const Model *model, const Query *query, Error *error) {
  Constraints found = {0};
  const bool ok = find_cuts(model, query, &found, error);
  free(found.items);
  return ok;
}

// ---- The plan

static bool is_diagonal(RoyConstraint constraint) {
  return constraint.clock != ROY_NONE && constraint.minus != ROY_NONE;
}

// The rows' order decides which side of a cut is kept, so that each is there once.
static size_t add_cut(ZonePlan *plan, RoyConstraint constraint) {
  const int32_t constant = (int32_t)lround(constraint.bound * plan->scale);
  Difference cut = {constraint.clock + 1, constraint.minus + 1,
                    dbm_bound(constant, constraint.strict)};
  cut = cut.i < cut.j ? difference_negated(cut) : cut;
  for (size_t i = 0; i < plan->cuts.count; i++)
    if (memcmp(&plan->cuts.items[i], &cut, sizeof cut) == 0)
      return i;
  PUSH(plan->cuts, cut);
  return plan->cuts.count - 1;
}

// After y = r, a bound c on x - y compares x with c + r.
static void raise_floors(ZonePlan *plan, int32_t largest_reset) {
  plan->floor = allocate(plan->size, sizeof *plan->floor);
  for (size_t i = 0; i < plan->size; i++)
    plan->floor[i] = -1;
  for (size_t k = 0; k < plan->cuts.count; k++) {
    const Difference cut = plan->cuts.items[k];
    const int32_t constant = abs(dbm_constant(cut.bound)) + (cut.j ? largest_reset : 0);
    plan->floor[cut.i] = constant > plan->floor[cut.i] ? constant : plan->floor[cut.i];
    plan->floor[cut.j] = constant > plan->floor[cut.j] ? constant : plan->floor[cut.j];
  }
}

static double measure(ZonePlan *plan, const Constraints *constraints, bool *diagonal) {
  double most = 0;
  for (size_t i = 0; i < constraints->count; i++) {
    plan->scale = dbm_scale_for(plan->scale, constraints->items[i].bound);
    most = fmax(most, fabs(constraints->items[i].bound));
    *diagonal |= is_diagonal(constraints->items[i]);
  }
  return most;
}

// `asked` are the queries' and the window's constraints, and `known` the model's.
static bool lay_out(ZonePlan *plan, const Constraints *asked, const Gather *known, Error *error) {
  bool asks_diagonal = false, has_diagonal = false;
  double reset = 0;
  for (size_t i = 0; i < known->resets.count; i++) {
    plan->scale = dbm_scale_for(plan->scale, known->resets.items[i].value);
    reset = fmax(reset, known->resets.items[i].value);
  }
  double most =
      fmax(measure(plan, asked, &asks_diagonal), measure(plan, &known->constraints, &has_diagonal));
  reset = asks_diagonal || has_diagonal ? reset * plan->scale : 0;
  most = most * plan->scale + reset;
  if (plan->scale == 0 || (asks_diagonal && plan->scale > 1))
    return FAIL(error, "zones need times with at most six decimals, and whole ones if a query "
                       "compares two clocks");
  // Closing a matrix adds up the entries along a path through all of its rows.
  const double limit = floor((double)DBM_NONE / 2 / (double)(plan->size + 3)) - 2;
  if (most > limit)
    return FAIL(error, "with %zu clocks, zones hold times up to %.0f", plan->size - 1,
                limit / plan->scale);
  plan->most = (int32_t)lround(most);
  for (size_t i = 0; i < asked->count && plan->cuts.count <= MOST_CUTS; i++)
    add_cut(plan, asked->items[i]);
  for (size_t i = 0; i < known->constraints.count && plan->cuts.count <= MOST_CUTS; i++)
    if (is_diagonal(known->constraints.items[i]))
      add_cut(plan, known->constraints.items[i]);
  raise_floors(plan, (int32_t)lround(reset));
  return plan->cuts.count <= MOST_CUTS ||
         FAIL(error, "more than %d comparisons would cut the zones", MOST_CUTS);
}

// The window's cuts come first, so their indices are known.
static void watch_window(ZonePlan *plan, Window window, Constraints *asked) {
  plan->watch = (uint32_t)plan->size++;
  plan->floating = window.floating;
  if (window.from > 0 || window.from_open) {
    plan->opening = asked->count;
    PUSH(*asked, (RoyConstraint){plan->watch - 1, ROY_NONE, window.from, !window.from_open});
  }
  if (isinf(window.to))
    return;
  plan->closing = asked->count;
  PUSH(*asked, (RoyConstraint){plan->watch - 1, ROY_NONE, window.to, window.to_open});
}

// Entries fill whole lanes of a word, so that a word's worth can be compared at once.
static void choose_packing(ZonePlan *plan) {
  plan->packing = dbm_packing(plan->most, true);
  unsigned lane = 4;
  while (lane < plan->packing.width)
    lane *= 2;
  plan->packing.width = lane;
  plan->lane_tops = UINT64_MAX / bits_mask(lane) << (lane - 1);
  plan->zone_words = dbm_packed_words(plan->packing, plan->size);
}

bool zone_plan(ZonePlan *plan, const Model *model, Batch batch, Error *error) {
  *plan = (ZonePlan){.model = model,
                     .size = model->context->clocks.count + 1,
                     .scale = 1,
                     .opening = SIZE_MAX,
                     .closing = SIZE_MAX};
  if (plan->size - 1 > MOST_CLOCKS)
    return FAIL(error, "zones have at most %d clocks", MOST_CLOCKS);
  Constraints asked = {0};
  if (batch.count && batch.items[0]->kind == QUERY_DEADLINE)
    watch_window(plan, batch.items[0]->window, &asked);
  plan->window_cuts = asked.count;
  bool ok = true;
  for (size_t i = 0; ok && i < batch.count; i++) {
    ok = find_cuts(model, batch.items[i], &asked, error);
    plan->outlasts |= batch.items[i]->knows;
    plan->follows_runs |= is_about_runs(batch.items[i]);
  }
  plan->shows_clocks = asked.count > plan->window_cuts;
  Gather known = gather_new();
  model->table.clock_bounds(model->self, NULL, &known.sink);
  ok = ok && lay_out(plan, &asked, &known, error);
  gather_free(&known);
  free(asked.items);
  choose_packing(plan);
  zone_plan_set_deadlocks(plan, DEADLOCKS_ABSENT);
  return ok;
}

// There is a mark for each cut, then one for a watch that has yet to start, and one for a deadlock.
void zone_plan_set_deadlocks(ZonePlan *plan, DeadlockMode mode) {
  plan->deadlocks = mode;
  plan->mark_words = words_for_bits(plan->cuts.count + plan->floating + (mode == DEADLOCKS_EXACT));
}

void zone_plan_free(ZonePlan *plan) {
  free(plan->cuts.items);
  free(plan->floor);
}
