// Stored zones are wider than the truth, so they are not used. Each clock is the time since the
// step that reset it, which makes every guard and invariant on the path a bound on two dates.
#include "model/zone/witness.h"

#include "model/explore/dates.h"
#include "model/explore/packing.h"
#include "model/state.h"
#include "model/zone/crossings.h"
#include "model/zone/graph.h"

// A clock was set to `value` at this step.
typedef struct {
  size_t step;
  int32_t value;
} Origin;

typedef struct {
  size_t step, clock;
  double value;
} Reset;

// Alternatives, of which the clocks must meet one as a state is entered.
typedef struct {
  size_t step;
  Origin *origins;
  Zones zones;
} Choice;

typedef struct {
  const ZonePlan *plan;
  const Path *path;
  Error *error;
  Sorter sorter; // and its stepper
  RoyState state;
  Invariant invariant;
  ARRAY(uint64_t) words;

  size_t step;
  bool matched;
  Origin *origins;
  ARRAY(Reset) resets;
  DateConstraints constraints;
  Choice last_live, first_dead;
} Realiser;

static void require_of(DateConstraints *constraints, size_t step, const Origin *origins,
                       Difference difference) {
  const Origin now = {step, 0};
  const Origin first = difference.i ? origins[difference.i] : now;
  const Origin second = difference.j ? origins[difference.j] : now;
  PUSH(*constraints,
       (DateConstraint){second.step, first.step,
                        (int64_t)dbm_constant(difference.bound) - first.value + second.value,
                        dbm_is_strict(difference.bound)});
}

static void require(Realiser *realiser, Difference difference) {
  require_of(&realiser->constraints, realiser->step, realiser->origins, difference);
}

static void require_all(Realiser *realiser, const Differences *differences) {
  for (size_t i = 0; i < differences->count; i++)
    require(realiser, differences->items[i]);
}

static void require_cell(Realiser *realiser, Packed state) {
  for (size_t i = 0; i < realiser->plan->cuts.count; i++)
    require(realiser, zone_side(realiser->plan, state, i));
}

// Cuts that one step crosses are crossed at the same moment.
static void require_coincidence(Realiser *realiser, Packed from, Packed to) {
  const ZonePlan *const plan = realiser->plan;
  const Difference *first = NULL;
  for (size_t i = 0; i < plan->cuts.count; i++) {
    if (zone_has_mark(plan, from, i) == zone_has_mark(plan, to, i))
      continue;
    first = first ? first : &plan->cuts.items[i];
    require(realiser, crossing_no_later(*first, plan->cuts.items[i]));
    require(realiser, crossing_no_later(plan->cuts.items[i], *first));
  }
}

static void apply(Realiser *realiser, const TimedStep *step) {
  require_all(realiser, &step->guard);
  for (size_t row = 1; row < realiser->plan->size; row++) {
    const int32_t value = step_reset(realiser->plan, step, row);
    if (value < 0)
      continue;
    realiser->origins[row] = (Origin){realiser->step, value};
    PUSH(realiser->resets, (Reset){realiser->step, row - 1, step->next->clocks[row - 1]});
  }
}

static bool admits(void *context, const Differences *guard) {
  const Realiser *const realiser = context;
  (void)guard;
  return realiser->sorter.stepper.step.action == realiser->path->actions.items[realiser->step];
}

// An action may have several branches.
static RoyStatus take(void *context, const TimedStep *step) {
  Realiser *const realiser = context;
  const Context *const layout = realiser->plan->model->context;
  const Packed wanted = realiser->path->states.items[realiser->step];
  RESERVE(realiser->words, packing_most_words(layout, step->next));
  const size_t count = packing_write(layout, step->next, realiser->words.items, realiser->error);
  if (count == 0)
    return ROY_FAULT;
  if (count > wanted.count ||
      memcmp(realiser->words.items, wanted.words, count * sizeof(uint64_t)) != 0)
    return ROY_OK;
  apply(realiser, step);
  realiser->matched = true;
  return ROY_BLOCKED;
}

static bool leave(Realiser *realiser) {
  const size_t step = realiser->step;
  const Packed *const states = realiser->path->states.items;
  require_all(realiser, &realiser->invariant.limits);
  if (realiser->invariant.urgent)
    PUSH(realiser->constraints, (DateConstraint){step, step - 1});
  if (realiser->path->actions.items[step] == ACTION_WATCH_STARTS) {
    require_cell(realiser, states[step - 1]);
    realiser->origins[realiser->plan->watch] = (Origin){step, 0};
    return true;
  }
  if (action_is_wait(realiser->path->actions.items[step])) {
    require_coincidence(realiser, states[step - 1], states[step]);
    return true;
  }
  require_cell(realiser, states[step - 1]);
  realiser->matched = false;
  return stepper_each(&realiser->sorter.stepper, &realiser->state,
                      (StepVisitor){realiser, admits, take}) &&
         (realiser->matched ||
          FAIL(realiser->error, "the model gave different successors for the same state"));
}

static bool start(Realiser *realiser) {
  Stepper *const stepper = &realiser->sorter.stepper;
  if (stepper_initial(stepper, realiser->path->actions.items[0]) == ROY_FAULT)
    return false;
  apply(realiser, &stepper->step);
  return true;
}

// Sorts all values that the invariant allows in the current state.
static bool sort_all(Realiser *realiser) {
  const Dbm all = zone_new(realiser->plan->size);
  zone_set_universe(all);
  zone_constrain_all(all, &realiser->invariant.limits);
  realiser->sorter.stepper.skips_faults = true;
  const bool ok =
      sorter_sort(&realiser->sorter, &realiser->state, &realiser->invariant, all, realiser->error);
  realiser->sorter.stepper.skips_faults = false;
  free(all.entries);
  return ok;
}

static bool note_choice(Realiser *realiser, bool dead) {
  if (!sort_all(realiser))
    return false;
  const size_t size = realiser->plan->size;
  const Zones *const found = dead ? &realiser->sorter.dead : &realiser->sorter.live;
  Choice *const choice = dead ? &realiser->first_dead : &realiser->last_live;
  *choice = (Choice){realiser->step, allocate(size, sizeof(Origin)), {size}};
  memcpy(choice->origins, realiser->origins, size * sizeof(Origin));
  for (size_t i = 0; i < found->count; i++)
    zones_add(&choice->zones, zones_at(found, i));
  return true;
}

// What comes before a live state is live, and what comes after a dead one is dead.
static bool enter(Realiser *realiser) {
  const ZonePlan *const plan = realiser->plan;
  const size_t step = realiser->step;
  const Packed *const states = realiser->path->states.items;
  packing_read(plan->model->context, states[step].words, &realiser->state);
  if (stepper_invariant(&realiser->sorter.stepper, &realiser->state, &realiser->invariant) ==
      ROY_FAULT)
    return false;
  require_all(realiser, &realiser->invariant.limits);
  require_cell(realiser, states[step]);
  const bool dead = zone_is_dead(plan, states[step]);
  const bool last = step + 1 == realiser->path->states.count;
  if (plan->deadlocks != DEADLOCKS_EXACT)
    return !last || sort_all(realiser);
  const bool borders = dead ? step == 0 || !zone_is_dead(plan, states[step - 1])
                            : last || zone_is_dead(plan, states[step + 1]);
  return !borders || note_choice(realiser, dead);
}

static void require_zone(DateConstraints *constraints, const Choice *choice, size_t index) {
  for (uint32_t i = 0; choice->origins && i < choice->zones.size; i++)
    for (uint32_t j = 0; j < choice->zones.size; j++) {
      const DbmBound bound = *dbm_at(zones_at(&choice->zones, index), i, j);
      if (bound != DBM_NONE)
        require_of(constraints, choice->step, choice->origins, (Difference){i, j, bound});
    }
}

static bool find_dates(const Realiser *realiser, double *dates) {
  const size_t lives = realiser->last_live.origins ? realiser->last_live.zones.count : 1;
  const size_t deaths = realiser->first_dead.origins ? realiser->first_dead.zones.count : 1;
  DateConstraints tried = {0};
  bool found = FAIL(realiser->error, "no dates fit the path that was found");
  for (size_t i = 0; !found && i < lives * deaths; i++) {
    tried.count = 0;
    for (size_t j = 0; j < realiser->constraints.count; j++)
      PUSH(tried, realiser->constraints.items[j]);
    require_zone(&tried, &realiser->last_live, i / deaths);
    require_zone(&tried, &realiser->first_dead, i % deaths);
    found = dates_solve(&tried, realiser->path->states.count, dates, realiser->error);
  }
  free(tried.items);
  return found;
}

// Where the graph does not mark deadlocks, only a path's end can be one.
static bool ends_dead(const Realiser *realiser, const double *dates) {
  const Choice end = {realiser->path->states.count - 1, realiser->origins, realiser->sorter.dead};
  DateConstraints needed = {0};
  bool inside = false;
  for (size_t i = 0; !inside && i < end.zones.count; i++) {
    needed.count = 0;
    require_zone(&needed, &end, i);
    inside = true;
    for (size_t j = 0; j < needed.count; j++) {
      const DateConstraint need = needed.items[j];
      const double slack = (double)need.bound - (dates[need.step] - dates[need.minus]);
      inside &= need.strict ? slack > 0 : slack >= 0;
    }
  }
  free(needed.items);
  return inside;
}

static void write_rows(Realiser *realiser, const double *dates, PathRow *row, void *context) {
  const ZonePlan *const plan = realiser->plan;
  const Path *const path = realiser->path;
  const size_t clocks = plan->model->context->clocks.count;
  Reset *const latest = allocate(clocks + 1, sizeof *latest);
  for (size_t step = 0, next = 0; step < path->states.count; step++) {
    for (; next < realiser->resets.count && realiser->resets.items[next].step == step; next++)
      latest[realiser->resets.items[next].clock] = realiser->resets.items[next];
    packing_read(plan->model->context, path->states.items[step].words, &realiser->state);
    for (size_t i = 0; i < clocks; i++)
      realiser->state.clocks[i] =
          latest[i].value + (dates[step] - dates[latest[i].step]) / plan->scale;
    realiser->state.deadlock = plan->deadlocks == DEADLOCKS_EXACT
                                   ? zone_is_dead(plan, path->states.items[step])
                                   : step + 1 == path->states.count && ends_dead(realiser, dates);
    const RoyAction *const action = &path->actions.items[step];
    row(context, dates[step] / plan->scale, step && !action_is_wait(*action) ? action : NULL,
        &realiser->state);
  }
  free(latest);
}

static void realiser_free(Realiser *realiser) {
  sorter_free(&realiser->sorter);
  state_free(realiser->plan->model->context, &realiser->state);
  free(realiser->invariant.limits.items);
  free(realiser->words.items);
  free(realiser->origins);
  free(realiser->resets.items);
  free(realiser->constraints.items);
  free(realiser->last_live.origins);
  free(realiser->last_live.zones.entries.items);
  free(realiser->first_dead.origins);
  free(realiser->first_dead.zones.entries.items);
}

bool zone_realise(const ZonePlan *plan, const Path *path, PathRow *row, void *context,
                  Error *error) {
  Realiser realiser = {plan, path, error, .state = state_new(plan->model->context),
                       .origins = allocate(plan->size, sizeof(Origin))};
  sorter_init(&realiser.sorter, plan);
  realiser.sorter.stepper.error = error;
  bool ok = true;
  for (; ok && realiser.step < path->states.count; realiser.step++)
    ok = (realiser.step ? leave(&realiser) : start(&realiser)) && enter(&realiser);
  double *const dates = allocate(path->states.count + 1, sizeof *dates);
  ok = ok && find_dates(&realiser, dates);
  if (ok)
    write_rows(&realiser, dates, row, context);
  free(dates);
  realiser_free(&realiser);
  return ok;
}
