#include "model/zone/graph.h"

#include "model/explore/packing.h"
#include "model/state.h"
#include "model/zone/crossings.h"
#include "model/zone/witness.h"

#include <math.h>

typedef struct {
  RoySink sink; // first, so that a bound finds the rest
  const ZonePlan *plan;
  Stepper stepper;
  Sorter sorter;

  // The state that is being expanded.
  RoyState state;
  Invariant invariant;
  Differences sides;
  Dbm zone;
  bool unwatched; // and so are its successors

  Dbm taken, cell;
  Differences limits;
  Zones pieces, waits;
  int32_t *lower, *upper;
  RoyState seen;
  Successors *out;
  Error *error;
} Worker;

// ---- Storing

static void raise_bound(RoySink *sink, RoyConstraint constraint) {
  Worker *const worker = (Worker *)sink;
  const bool upper = constraint.minus == ROY_NONE;
  const uint32_t row = (upper ? constraint.clock : constraint.minus) + 1;
  const double scaled = (upper ? constraint.bound : -constraint.bound) * worker->plan->scale;
  if (row >= worker->plan->size || !(scaled >= 0))
    return;
  const int32_t constant =
      scaled < worker->plan->most ? (int32_t)(scaled + 0.5) : worker->plan->most;
  int32_t *const bound = upper ? &worker->upper[row] : &worker->lower[row];
  *bound = constant > *bound ? constant : *bound;
}

static void ignore_reset(RoySink *sink, uint32_t clock, double value) {
  (void)sink, (void)clock, (void)value;
}

// With equal lower and upper bounds, extrapolation adds only values that behave exactly like one
// that was there. Otherwise it adds some that can do less, and may look like deadlocks.
static void extrapolate(Worker *worker, const RoyState *state, Dbm zone) {
  const ZonePlan *const plan = worker->plan;
  int32_t *const lower = worker->lower, *const upper = worker->upper;
  memcpy(lower, plan->floor, plan->size * sizeof *lower);
  memcpy(upper, plan->floor, plan->size * sizeof *upper);
  if (worker->unwatched)
    lower[plan->watch] = upper[plan->watch] = -1;
  plan->model->table.clock_bounds(plan->model->self, state, &worker->sink);
  for (size_t i = 0; plan->deadlocks == DEADLOCKS_EXACT && i < plan->size; i++)
    lower[i] = upper[i] = lower[i] > upper[i] ? lower[i] : upper[i];
  zone_extrapolate(zone, lower, upper);
}

static size_t first_cut(const Worker *worker) {
  return worker->unwatched ? worker->plan->window_cuts : 0;
}

// Returns the invariant's limits, with those of the zone's cell.
static const Differences *write_marks(Worker *worker, const Invariant *invariant, Dbm zone,
                                      bool dead, uint64_t *marks) {
  const ZonePlan *const plan = worker->plan;
  if (plan->mark_words == 0)
    return &invariant->limits;
  worker->limits.count = 0;
  for (size_t i = 0; i < invariant->limits.count; i++)
    PUSH(worker->limits, invariant->limits.items[i]);
  BitWriter writer = {marks};
  for (size_t i = 0; i < plan->cuts.count; i++) {
    const bool below = i >= first_cut(worker) && zone_implies(zone, plan->cuts.items[i]);
    bits_put(&writer, below, 1);
    if (below)
      PUSH(worker->limits, plan->cuts.items[i]);
  }
  if (plan->floating)
    bits_put(&writer, worker->unwatched, 1);
  if (plan->deadlocks == DEADLOCKS_EXACT)
    bits_put(&writer, dead, 1);
  bits_finish(&writer);
  return &worker->limits;
}

// Lets time pass in the zone, which it uses up, and adds the edge.
static bool store(Worker *worker, const TimedStep *step, Dbm zone, bool dead) {
  const ZonePlan *const plan = worker->plan;
  const Context *const context = plan->model->context;
  Successors *const out = worker->out;
  const size_t most = packing_most_words(context, step->next);
  uint64_t *const words = successors_add(out, most + plan->mark_words + plan->zone_words,
                                         step->action, (uint32_t)out->edges.count, 1);
  const size_t count = packing_write(context, step->next, words, worker->error);
  out->edges.items[out->edges.count - 1].count -= (uint32_t)(most - count);
  out->words.count -= most - count;
  const Differences *const limits =
      write_marks(worker, &step->invariant, zone, dead, words + count);
  if (!step->invariant.urgent)
    zone_wait(zone, limits);
  extrapolate(worker, step->next, zone);
  dbm_pack(zone, plan->packing, words + count + plan->mark_words);
  return count > 0;
}

static bool store_all(Worker *worker, const TimedStep *step, const Zones *zones, bool dead) {
  for (size_t i = 0; i < zones->count; i++)
    if (!store(worker, step, zones_at(zones, i), dead))
      return false;
  return true;
}

// The zone holds the values with which the step's state is entered.
static bool enter(Worker *worker, const TimedStep *step, Dbm zone) {
  const ZonePlan *const plan = worker->plan;
  if (plan->mark_words == 0)
    return store(worker, step, zone, false);
  worker->pieces.count = 0;
  zones_add(&worker->pieces, zone);
  for (size_t i = first_cut(worker); i < plan->cuts.count; i++)
    zones_split(&worker->pieces, plan->cuts.items[i]);
  if (plan->deadlocks != DEADLOCKS_EXACT)
    return store_all(worker, step, &worker->pieces, false);
  Sorter *const sorter = &worker->sorter;
  for (size_t i = 0; i < worker->pieces.count; i++)
    if (!sorter_sort(sorter, step->next, &step->invariant, zones_at(&worker->pieces, i),
                     worker->error) ||
        !store_all(worker, step, &sorter->live, false) ||
        !store_all(worker, step, &sorter->dead, true))
      return false;
  return true;
}

// ---- Expanding

static bool admits(void *context, const Differences *guard) {
  Worker *const worker = context;
  zone_copy(worker->taken, worker->zone);
  return zone_constrain_all(worker->taken, guard);
}

static RoyStatus take(void *context, const TimedStep *step) {
  Worker *const worker = context;
  const size_t clocks = worker->plan->model->context->clocks.count;
  for (size_t i = 0; i < clocks; i++)
    if (step->next->clocks[i] >= 0)
      zone_reset(worker->taken, i + 1, step_reset(worker->plan, step, i + 1));
  if (!zone_constrain_all(worker->taken, &step->invariant.limits))
    return ROY_OK;
  return enter(worker, step, worker->taken) ? ROY_OK : ROY_FAULT;
}

static void begin(Worker *worker, Successors *out, Error *error) {
  worker->out = out;
  worker->error = worker->stepper.error = error;
}

static bool initial(void *pointer, Successors *out, Error *error) {
  Worker *const worker = pointer;
  begin(worker, out, error);
  worker->unwatched = worker->plan->floating;
  for (uint64_t i = 0; i < model_initial_count(worker->plan->model); i++) {
    const RoyStatus status = stepper_initial(&worker->stepper, i);
    zone_set_origin(worker->taken);
    if (status == ROY_FAULT || (status == ROY_OK && take(worker, &worker->stepper.step) != ROY_OK))
      return false;
  }
  return true;
}

// Extrapolation may have let the zone out of its cell and its invariant.
static void load_zone(Worker *worker, Packed state) {
  const ZonePlan *const plan = worker->plan;
  dbm_unpack(worker->zone, plan->packing, state.words + state.count - plan->zone_words);
  zone_close(worker->zone);
  worker->unwatched = zone_is_unwatched(plan, state);
  worker->sides.count = 0;
  for (size_t i = 0; i < plan->cuts.count; i++)
    PUSH(worker->sides, zone_side(plan, state, i));
  zone_constrain_all(worker->zone, &worker->sides);
}

static bool load(Worker *worker, Packed state) {
  packing_read(worker->plan->model->context, state.words, &worker->state);
  load_zone(worker, state);
  if (stepper_invariant(&worker->stepper, &worker->state, &worker->invariant) == ROY_FAULT)
    return false;
  zone_constrain_all(worker->zone, &worker->invariant.limits);
  return true;
}

static bool crosses(const Worker *worker, Dbm entry, size_t cut) {
  return cut != SIZE_MAX && !zone_implies(entry, worker->sides.items[cut]);
}

static bool add_crossings(Worker *worker) {
  crossings_find(worker->zone, &worker->invariant, &worker->sides, &worker->waits);
  for (size_t i = 0; i < worker->waits.count; i++) {
    const Dbm entry = zones_at(&worker->waits, i);
    const RoyAction action = crosses(worker, entry, worker->plan->closing)   ? ACTION_WINDOW_CLOSES
                             : crosses(worker, entry, worker->plan->opening) ? ACTION_WINDOW_OPENS
                                                                             : ACTION_WAIT;
    const TimedStep wait = {action, .next = &worker->state, .invariant = worker->invariant};
    if (!enter(worker, &wait, entry))
      return false;
  }
  return true;
}

static bool sort_zone(Worker *worker) {
  return sorter_sort(&worker->sorter, &worker->state, &worker->invariant, worker->zone,
                     worker->error);
}

// A live zone also holds the values at which it has waited too long.
static bool add_deaths(Worker *worker) {
  const TimedStep wait = {ACTION_WAIT, .next = &worker->state, .invariant = worker->invariant};
  return sort_zone(worker) && store_all(worker, &wait, &worker->sorter.dead, true);
}

static bool add_watch(Worker *worker) {
  const TimedStep start = {ACTION_WATCH_STARTS, .next = &worker->state,
                           .invariant = worker->invariant};
  zone_copy(worker->taken, worker->zone);
  zone_reset(worker->taken, worker->plan->watch, 0);
  worker->unwatched = false;
  return enter(worker, &start, worker->taken);
}

static bool is_after_window(const ZonePlan *plan, Packed state) {
  return plan->closing != SIZE_MAX && !zone_is_unwatched(plan, state) &&
         !zone_has_mark(plan, state, plan->closing);
}

static Expansion expand(void *pointer, Packed state, Successors *out, Error *error) {
  Worker *const worker = pointer;
  if (is_after_window(worker->plan, state) && !worker->plan->outlasts)
    return EXPAND_OK;
  begin(worker, out, error);
  const bool ok =
      load(worker, state) && add_crossings(worker) &&
      (zone_is_dead(worker->plan, state) ||
       (stepper_each(&worker->stepper, &worker->state, (StepVisitor){worker, admits, take}) &&
        (worker->plan->deadlocks != DEADLOCKS_EXACT || add_deaths(worker)))) &&
      (!worker->unwatched || add_watch(worker));
  return ok ? EXPAND_OK : EXPAND_FAULT;
}

// ---- Looking

static bool has_upper_bound(const Differences *limits) {
  for (size_t i = 0; i < limits->count; i++)
    if (side_is_crossable(limits->items[i]))
      return true;
  return false;
}

// A dead run ends in the last cell that time takes it to.
static bool may_end(Worker *worker) {
  crossings_find(worker->zone, &worker->invariant, &worker->sides, &worker->waits);
  worker->pieces.count = 0;
  zones_add(&worker->pieces, worker->zone);
  for (size_t i = 0; i < worker->waits.count; i++) {
    zone_rewind(zones_at(&worker->waits, i));
    zones_subtract(&worker->pieces, zones_at(&worker->waits, i), NULL);
  }
  return worker->pieces.count > 0;
}

// A fault here has already stopped `expand`.
static unsigned flags(void *pointer, Packed state) {
  Worker *const worker = pointer;
  const ZonePlan *const plan = worker->plan;
  Error ignored;
  begin(worker, NULL, &ignored);
  unsigned found = zone_is_unwatched(plan, state) ? STATE_UNWATCHED : 0;
  if (plan->opening != SIZE_MAX && zone_has_mark(plan, state, plan->opening))
    found |= STATE_BEFORE_WINDOW;
  if (is_after_window(plan, state))
    found |= STATE_AFTER_WINDOW;
  if (zone_is_dead(plan, state))
    found |= STATE_DEADLOCK;
  if ((!plan->follows_runs && plan->deadlocks != DEADLOCKS_FLAGGED) || !load(worker, state))
    return found;
  if (plan->deadlocks == DEADLOCKS_FLAGGED)
    return found | (sort_zone(worker) && worker->sorter.dead.count ? STATE_DEADLOCK : 0);
  if (found & STATE_DEADLOCK)
    return found | (may_end(worker) ? STATE_MAY_END : 0);
  const bool rests = !worker->invariant.urgent && !has_upper_bound(&worker->sides) &&
                     !has_upper_bound(&worker->invariant.limits);
  return found | (rests ? STATE_MAY_REST : 0);
}

// A value for one row that agrees with those chosen for the rows before it.
static double choose_value(Dbm zone, size_t row, const double *clocks) {
  double low = 0, high = INFINITY;
  bool open = false;
  for (size_t other = 0; other < row; other++) {
    const double value = other ? clocks[other - 1] : 0;
    const DbmBound below = *dbm_at(zone, other, row), above = *dbm_at(zone, row, other);
    const double least = below == DBM_NONE ? -1 : value - dbm_constant(below);
    open = least > low ? dbm_is_strict(below) : open || (least == low && dbm_is_strict(below));
    low = fmax(low, least);
    high = above == DBM_NONE ? high : fmin(high, value + dbm_constant(above));
  }
  return open ? low + fmin(high - low, 1) / 2 : low;
}

// All values in a cell agree on the queries' comparisons, so any one stands for the zone.
static RoyState *view(void *pointer, Packed state) {
  Worker *const worker = pointer;
  const ZonePlan *const plan = worker->plan;
  packing_read(plan->model->context, state.words, &worker->seen);
  if (!plan->shows_clocks)
    return &worker->seen;
  zone_set_universe(worker->cell);
  for (size_t i = 0; i < plan->cuts.count; i++)
    zone_constrain(worker->cell, zone_side(plan, state, i));
  const size_t clocks = plan->model->context->clocks.count;
  for (size_t i = 0; i < clocks; i++)
    worker->seen.clocks[i] = choose_value(worker->cell, i + 1, worker->seen.clocks);
  for (size_t i = 0; i < clocks; i++)
    worker->seen.clocks[i] /= plan->scale;
  return &worker->seen;
}

// Compares all lanes of a word at once: their top bits apart, and the rest by subtraction.
static bool covers(const void *self, Packed large, Packed small) {
  const ZonePlan *const plan = self;
  const uint64_t tops = plan->lane_tops;
  const size_t zone = large.count - plan->zone_words;
  for (size_t i = zone - plan->mark_words; i < zone; i++)
    if (large.words[i] != small.words[i])
      return false;
  for (size_t i = zone; i < large.count; i++) {
    const uint64_t a = large.words[i], b = small.words[i];
    const uint64_t rest_no_less = (a | tops) - (b & ~tops);
    if ((((a & ~b) | (~(a ^ b) & rest_no_less)) & tops) != tops)
      return false;
  }
  return true;
}

static bool realise(void *worker, const Path *path, PathRow *row, void *context, Error *error) {
  return zone_realise(((Worker *)worker)->plan, path, row, context, error);
}

static void *worker_new(const void *self) {
  const ZonePlan *const plan = self;
  Worker *const worker = allocate(1, sizeof *worker);
  *worker = (Worker){.sink = {.constraint = raise_bound, .reset = ignore_reset},
                     .plan = plan,
                     .state = state_new(plan->model->context),
                     .zone = zone_new(plan->size),
                     .taken = zone_new(plan->size),
                     .cell = zone_new(plan->size),
                     .pieces.size = plan->size,
                     .waits.size = plan->size,
                     .lower = allocate(plan->size, sizeof(int32_t)),
                     .upper = allocate(plan->size, sizeof(int32_t)),
                     .seen = state_new(plan->model->context)};
  stepper_init(&worker->stepper, plan);
  sorter_init(&worker->sorter, plan);
  return worker;
}

static void worker_free(void *pointer) {
  Worker *const worker = pointer;
  stepper_free(&worker->stepper);
  sorter_free(&worker->sorter);
  state_free(worker->plan->model->context, &worker->state);
  state_free(worker->plan->model->context, &worker->seen);
  free(worker->invariant.limits.items);
  free(worker->sides.items);
  free(worker->limits.items);
  free(worker->zone.entries);
  free(worker->taken.entries);
  free(worker->cell.entries);
  free(worker->pieces.entries.items);
  free(worker->waits.entries.items);
  free(worker->lower);
  free(worker->upper);
  free(worker);
}

Space zone_space(ZonePlan *plan, bool subsumes) {
  const size_t variables = packing_width(plan->model->context);
  return (Space){.self = plan,
                 .width = variables ? variables + plan->mark_words + plan->zone_words : 0,
                 .worker_new = worker_new,
                 .worker_free = worker_free,
                 .initial = initial,
                 .expand = expand,
                 .view = view,
                 .flags = flags,
                 .realise = realise,
                 .tail_width = plan->mark_words + plan->zone_words,
                 .key_name = "discrete_states",
                 .covers = subsumes ? covers : NULL};
}
