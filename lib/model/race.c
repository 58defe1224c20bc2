#include "model/race.h"

#include "model/state.h"

#include <math.h>

static const Delays ANY_DELAY = {0, INFINITY, false, true};
static const Delays NO_DELAY = {INFINITY, 0};

// Clocks are sums of doubles, so times this close are the same.
static bool is_near(double a, double b) { return a == b || fabs(a - b) < 1e-9 + 1e-14 * fabs(a); }

void clocks_advance(double *clocks, size_t count, double delay) {
  for (size_t i = 0; i < count; i++) {
    const double value = clocks[i] + delay, whole = floor(value + 0.5);
    clocks[i] = is_near(value, whole) ? whole : value;
  }
}

static bool is_empty(Delays window) {
  return is_near(window.from, window.to) ? window.from_open || window.to_open
                                         : window.from > window.to;
}

static void start_from(Delays *window, double from, bool open) {
  if (is_near(window->from, from))
    window->from_open |= open;
  else if (from > window->from)
    *window = (Delays){from, window->to, open, window->to_open};
}

static void end_by(Delays *window, double to, bool open) {
  if (is_near(window->to, to))
    window->to_open |= open;
  else if (to < window->to)
    *window = (Delays){window->from, to, window->from_open, open};
}

// A clock's value after a delay d is value + d * runs. `reset` is NULL, or the clocks after a step.
static double read_clock(uint32_t clock, const double *clocks, const double *reset, int *runs) {
  const bool is_reset = clock != ROY_NONE && reset && !isnan(reset[clock]);
  *runs = clock != ROY_NONE && !is_reset;
  return is_reset ? reset[clock] : *runs ? clocks[clock] : 0;
}

static Delays narrow(Delays window, const Constraints *constraints, const double *clocks,
                     const double *reset) {
  for (size_t i = 0; i < constraints->count; i++) {
    const RoyConstraint constraint = constraints->items[i];
    int rises, falls;
    const double value = read_clock(constraint.clock, clocks, reset, &rises) -
                         read_clock(constraint.minus, clocks, reset, &falls);
    if (rises > falls)
      end_by(&window, constraint.bound - value, constraint.strict);
    else if (rises < falls)
      start_from(&window, value - constraint.bound, constraint.strict);
    else if (is_near(value, constraint.bound) ? constraint.strict : value > constraint.bound)
      return NO_DELAY;
  }
  return window;
}

static void draw_time(Runner *runner, Delays window, RoyWork *work) {
  const double width = window.to - window.from;
  runner->time = window.from;
  if (runner->memoryless || isinf(width)) {
    const double unit = roy_random_unit(work);
    runner->time -= log(unit) / runner->rate;
    work->likelihood *= runner->rate * unit;
  } else if (!is_near(window.from, window.to)) {
    runner->time += roy_random_unit(work) * width;
    work->likelihood /= width;
  }
}

RoyStatus delays_allowed(const Model *model, RoyWork *work, const RoyState *state, Gather *gather,
                         Delays *allowed) {
  bool urgent = false;
  const RoyStatus status = model->table.invariant(work, state, gather_clear(gather), &urgent);
  *allowed = narrow(urgent ? (Delays){0} : ANY_DELAY, &gather->constraints, state->clocks, NULL);
  if (status == ROY_BLOCKED || allowed->from > 0 || allowed->from_open || is_empty(*allowed))
    *allowed = NO_DELAY;
  return status == ROY_FAULT ? ROY_FAULT : ROY_OK;
}

RoyStatus race_begin(Race *race, const Model *model, RoyWork *work, const RoyState *state) {
  if (!race->trial.values) {
    race->trial = state_new(model->context);
    race->gather = gather_new();
  }
  race->earlier.count = race->cursor = 0;
  for (size_t i = 0; i < race->runners.count; i++)
    PUSH(race->earlier, race->runners.items[i]);
  race->runners.count = 0;
  return delays_allowed(model, work, state, &race->gather, &race->allowed);
}

static const Runner *find_earlier(Race *race, const Runner *runner) {
  for (size_t tried = 0; tried < race->earlier.count; tried++) {
    const Runner *const earlier = &race->earlier.items[race->cursor];
    race->cursor = race->cursor + 1 < race->earlier.count ? race->cursor + 1 : 0;
    if (earlier->action == runner->action)
      return earlier;
  }
  return NULL;
}

// It leaves the gathered actions alone, since the caller may be going through them.
RoyStatus race_enter(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                     Runner runner) {
  race->gather.constraints.count = 0;
  if (model->table.guard(work, state, runner.action, &race->gather.sink) == ROY_FAULT)
    return ROY_FAULT;
  bool urgent = false;
  if (race->allowed.to == 0 && model->table.urgency &&
      model->table.urgency(work, state, runner.action, &urgent) == ROY_FAULT)
    return ROY_FAULT;
  runner.window =
      narrow(urgent ? (Delays){0} : ANY_DELAY, &race->gather.constraints, state->clocks, NULL);
  if (is_empty(runner.window))
    return ROY_OK;
  // A rate draws afresh: a time that was kept is known to be later than those that were redrawn.
  const Runner *const earlier = runner.memoryless ? NULL : find_earlier(race, &runner);
  if (earlier && isfinite(earlier->time) && earlier->rate == runner.rate &&
      is_near(earlier->window.from, runner.window.from) &&
      is_near(earlier->window.to, runner.window.to))
    runner.time =
        is_near(runner.window.from, runner.window.to) ? runner.window.from : earlier->time;
  else
    draw_time(&runner, runner.window, work);
  PUSH(race->runners, runner);
  return ROY_OK;
}

// The part of its window in which the invariants, of this state and of the next, allow the action.
static RoyStatus find_feasible(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                               const Runner *runner, Delays *feasible) {
  *feasible = runner->window;
  end_by(feasible, race->allowed.to, race->allowed.to_open);
  if (is_empty(race->allowed) || is_empty(*feasible))
    return ROY_BLOCKED;
  state_copy(model->context, &race->trial, state);
  state_hide_clocks(model->context, &race->trial);
  const double likelihood = work->likelihood;
  bool urgent = false;
  RoyStatus status = model->table.next(work, &race->trial, runner->action);
  work->likelihood = likelihood;
  if (status == ROY_OK)
    status = model->table.invariant(work, &race->trial, gather_clear(&race->gather), &urgent);
  if (status != ROY_OK)
    return status;
  *feasible = narrow(*feasible, &race->gather.constraints, state->clocks, race->trial.clocks);
  return is_empty(*feasible) ? ROY_BLOCKED : ROY_OK;
}

static bool is_before(double time, double end, bool open) {
  return is_near(time, end) ? !open : time < end;
}

// Draws again where the time is not feasible.
static RoyStatus check(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                       Runner *runner) {
  Delays feasible;
  const RoyStatus status = find_feasible(race, model, work, state, runner, &feasible);
  runner->checked = true;
  if (status != ROY_OK) {
    runner->time = INFINITY;
    return status;
  }
  if (!is_before(feasible.from, runner->time, feasible.from_open) ||
      (!runner->memoryless && !is_before(runner->time, feasible.to, feasible.to_open)))
    draw_time(runner, feasible, work);
  runner->late = !is_before(runner->time, feasible.to, feasible.to_open) && runner->memoryless;
  runner->time = runner->late ? INFINITY : runner->time;
  return ROY_OK;
}

// Runners that tie are equally likely.
static Runner *find_earliest(Race *race, RoyWork *work, size_t *ties) {
  Runner *earliest = NULL;
  for (size_t i = 0; i < race->runners.count; i++) {
    Runner *const runner = &race->runners.items[i];
    if (isinf(runner->time))
      continue;
    if (earliest && is_near(earliest->time, runner->time)) {
      earliest = roy_random_unit(work) * (double)++*ties < 1 ? runner : earliest;
    } else if (!earliest || runner->time < earliest->time) {
      earliest = runner;
      *ties = 1;
    }
  }
  return earliest;
}

// Those that came too late must go after all, if time cannot pass without them.
static bool hurry(Race *race, RoyWork *work) {
  bool any = false;
  for (size_t i = 0; i < race->runners.count; i++) {
    Runner *const runner = &race->runners.items[i];
    any |= runner->late;
    if (!runner->late || isinf(race->allowed.to))
      continue;
    runner->late = runner->memoryless = runner->checked = false;
    draw_time(runner, runner->window, work);
  }
  return any;
}

RoyStatus race_finish(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                      RoyDraw *draw) {
  for (;;) {
    size_t ties = 0;
    Runner *const earliest = find_earliest(race, work, &ties);
    *draw = (RoyDraw){0, INFINITY};
    if (!earliest && !hurry(race, work))
      return ROY_BLOCKED;
    if (!earliest && isinf(race->allowed.to))
      return ROY_OK;
    if (!earliest)
      continue;
    const double time = earliest->time;
    if (!earliest->checked && check(race, model, work, state, earliest) == ROY_FAULT)
      return ROY_FAULT;
    if (earliest->time != time)
      continue;
    work->likelihood /= (double)ties;
    *draw = (RoyDraw){earliest->action, time};
    return ROY_OK;
  }
}

void race_advance(Race *race, RoyDraw taken) {
  for (size_t i = 0; i < race->runners.count; i++) {
    Runner *const runner = &race->runners.items[i];
    runner->time = runner->action == taken.action ? INFINITY : fmax(runner->time - taken.delay, 0);
    runner->window.from = fmax(runner->window.from - taken.delay, 0);
    runner->window.to -= taken.delay;
  }
}

RoyStatus race_draw(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                    RoyDraw *draw) {
  RoyStatus status = race_begin(race, model, work, state);
  if (status == ROY_OK)
    status = model->table.actions(work, state, gather_clear(&race->gather));
  for (size_t i = 0; status == ROY_OK && i < race->gather.actions.count; i++)
    status = race_enter(race, model, work, state, (Runner){race->gather.actions.items[i], 1});
  if (status == ROY_OK)
    status = race_finish(race, model, work, state, draw);
  if (status == ROY_OK)
    race_advance(race, *draw);
  return status;
}

void race_free(Race *race, const Context *context) {
  free(race->runners.items);
  free(race->earlier.items);
  gather_free(&race->gather);
  state_free(context, &race->trial);
}
