// The earliest firing times that take a time net along a path of its class graph.
#include "model/explore/dates.h"
#include "model/net/class_graph.h"

typedef struct {
  const Classes *classes;
  size_t *since; // for each timer that runs, the step that started it
  size_t *seen;  // for each timer, the last step before which it ran
  uint32_t *timers;
  uint64_t *between; // the marking in the middle of the last firing
  DateConstraints constraints;
} Dating;

static void constrain(Dating *dating, size_t step, size_t minus, DbmBound bound) {
  if (bound != DBM_NONE)
    PUSH(dating->constraints,
         (DateConstraint){step, minus, dbm_constant(bound), dbm_is_strict(bound)});
}

// The step comes before any timer runs out, and no sooner than its own allows.
static void constrain_step(Dating *dating, const Path *path, size_t step) {
  const Classes *const classes = dating->classes;
  const Layout *const layout = &classes->markings.layout;
  const uint64_t *const marking = path->states.items[step - 1].words;
  const size_t count = class_timers(classes, marking, dating->timers);
  for (size_t i = 0; i < count; i++) {
    const uint32_t timer = dating->timers[i];
    const bool persists =
        step > 1 && dating->seen[timer] == step - 1 &&
        (timer >= classes->opener || layout_enables(layout, dating->between, timer));
    dating->since[timer] = persists ? dating->since[timer] : step - 1;
    dating->seen[timer] = step;
    constrain(dating, step, dating->since[timer], classes->timers[timer].upper);
  }
  const uint32_t fired = class_timer_of(classes, path->actions.items[step]);
  constrain(dating, dating->since[fired], step, classes->timers[fired].lower);
  dating->seen[fired] = 0;
  memcpy(dating->between, marking, layout->words * sizeof *marking);
  if (fired < classes->opener)
    layout_take(layout, dating->between, fired);
}

static void write_rows(MarkingWorker *worker, const Path *path, const double *dates, PathRow *row,
                       void *context) {
  const Classes *const classes = (const Classes *)worker->markings;
  const Layout *const layout = &classes->markings.layout;
  for (size_t step = 0; step < path->states.count; step++) {
    const uint64_t *const marking = path->states.items[step].words;
    const RoyAction *const action = &path->actions.items[step];
    layout_view(layout, marking, worker->shown, worker->seen.values);
    worker->seen.deadlock = layout_enabled(layout, marking, worker->enabled) == 0;
    row(context, dates[step] * classes->divisor / classes->power,
        step == 0 || action_is_wait(*action) ? NULL : action, &worker->seen);
  }
}

bool class_realise(void *worker, const Path *path, PathRow *row, void *context, Error *error) {
  const Classes *const classes = (const Classes *)((MarkingWorker *)worker)->markings;
  const size_t timers = classes->starter + 2 + LAYOUT_OVERRUN;
  Dating dating = {classes, allocate(timers, sizeof(size_t)), allocate(timers, sizeof(size_t)),
                   allocate(timers, sizeof(uint32_t)),
                   allocate(classes->markings.layout.words, sizeof(uint64_t))};
  for (size_t step = 1; step < path->states.count; step++)
    constrain_step(&dating, path, step);
  double *const dates = allocate(path->states.count, sizeof *dates);
  const bool ok = dates_solve(&dating.constraints, path->states.count, dates, error);
  if (ok)
    write_rows(worker, path, dates, row, context);
  free(dates);
  free(dating.since);
  free(dating.seen);
  free(dating.timers);
  free(dating.between);
  free(dating.constraints.items);
  return ok;
}
