// One small model, offered through each of the optional capabilities. KIND says which.
#include <roy/model.h>

#include <math.h>

#ifndef KIND
#define KIND 0
#endif

enum { GUARDS, BRANCHES, DRAWS, FUTURE, INCOMPLETE, FORGETFUL };

// From 0 it goes to 1 or to 2, and stays.
typedef struct {
  uint32_t where, clock, go;
} Fork;

static void *compile(RoyContext *context) {
  Fork *const fork = malloc(sizeof *fork);
  if (!fork)
    abort();
  fork->where = context->variable(context, "where", 0, 2);
  fork->clock = context->clock(context, "x");
  fork->go = context->action(context, "go");
  return fork;
}

static RoyStatus initial(RoyWork *work, uint64_t index, RoyState *state) {
  (void)work, (void)index, (void)state;
  return ROY_OK;
}

static RoyStatus actions(RoyWork *work, const RoyState *state, RoySink *sink) {
  const Fork *const fork = work->model;
  if (state->values[fork->where] == 0)
    sink->action(sink, fork->go);
  return ROY_OK;
}

static RoyStatus next(RoyWork *work, RoyState *state, RoyAction action) {
  const Fork *const fork = work->model;
  (void)action;
  state->values[fork->where] = 1;
  state->clocks[fork->clock] = 0;
  return ROY_OK;
}

static RoyStatus invariant(RoyWork *work, const RoyState *state, RoySink *sink, bool *urgent) {
  const Fork *const fork = work->model;
  (void)urgent;
  if (state->values[fork->where] == 0)
    sink->constraint(sink, (RoyConstraint){fork->clock, ROY_NONE, 2.5, false});
  return ROY_OK;
}

static void clock_bounds(const void *model, const RoyState *state, RoySink *sink) {
  const Fork *const fork = model;
  (void)state;
  sink->constraint(sink, (RoyConstraint){ROY_NONE, fork->clock, -0.5, false});
  if (KIND != FORGETFUL)
    sink->constraint(sink, (RoyConstraint){fork->clock, ROY_NONE, 2.5, false});
}

static RoyStatus guard(RoyWork *work, const RoyState *state, RoyAction action, RoySink *sink) {
  (void)action;
  clock_bounds(work->model, state, sink);
  return ROY_OK;
}

static RoyStatus successors(RoyWork *work, const RoyState *state, RoySink *sink) {
  const Fork *const fork = work->model;
  int64_t *const where = &state->values[fork->where];
  if (*where)
    return ROY_OK;
  for (*where = 1; *where <= 2; ++*where)
    sink->branch(sink, state, fork->go, 0, (double)*where / 3);
  *where = 0;
  return ROY_OK;
}

// A Weibull delay: it has happened by t with the probability 1 - exp(-t * t).
static RoyStatus draw(RoyWork *work, RoyState *state, RoyDraw *drawn) {
  const Fork *const fork = work->model;
  *drawn = (RoyDraw){fork->go, sqrt(-log(roy_random_unit(work)))};
  return state->values[fork->where] ? ROY_BLOCKED : ROY_OK;
}

enum { CONSTRAINS = KIND == GUARDS || KIND == FORGETFUL };

const RoySemantics roy_semantics = {
    .size = sizeof(RoySemantics),
    .version = ROY_MODEL_VERSION + (KIND == FUTURE),
    .name = "fork",
    .characteristics = KIND == BRANCHES ? ROY_STOCHASTIC : ROY_TIMED,
    .compile = compile,
    .release = free,
    .initial = initial,
    .actions = actions,
    .next = next,
    .invariant = CONSTRAINS ? invariant : NULL,
    .guard = CONSTRAINS ? guard : NULL,
    .clock_bounds = CONSTRAINS ? clock_bounds : NULL,
    .successors = KIND == BRANCHES ? successors : NULL,
    .draw = KIND == DRAWS ? draw : NULL,
};
