// A stack machine that reads brackets of two kinds, as a plug-in. It may push either kind, pop
// with the closing bracket that matches, and accept once the stack is empty again. The stack has
// no bound unless the constant `limit` gives it one. roy-plugin(3) walks through this file.
#include <roy/model.h>

#include <stdio.h>

enum { OPEN_ROUND, OPEN_SQUARE, CLOSE_ROUND, CLOSE_SQUARE, ACCEPT, ACTION_COUNT };
enum { EMPTY, ROUND, SQUARE };

// Where this instance's names lie in a state. It never changes after `compile`.
typedef struct {
  uint32_t stack;                // a storage, with a byte for each bracket
  uint32_t depth, top, accepted; // variables: what queries see of it
  uint32_t actions[ACTION_COUNT];
  double limit;
} Machine;

static void *compile(RoyContext *context) {
  static const char *const names[] = {"open_round", "open_square", "close_round", "close_square",
                                      "accept"};
  Machine *const machine = calloc(1, sizeof *machine);
  if (!machine) {
    context->fail(context, "out of memory");
    return NULL;
  }
  machine->limit = context->constant(context, "limit", 1e18);
  if (!(machine->limit >= 0))
    context->fail(context, "limit must not be negative");
  machine->stack = context->storage(context);
  machine->depth = context->variable(context, "depth", 0, INT64_MAX);
  machine->top = context->variable(context, "top", EMPTY, SQUARE);
  machine->accepted = context->flag(context, "accepted");
  for (int i = 0; i < ACTION_COUNT; i++)
    machine->actions[i] = context->action(context, names[i]);
  return machine;
}

// The state comes as zeros with an empty storage, which is just right.
static RoyStatus initial(RoyWork *work, uint64_t index, RoyState *state) {
  (void)work, (void)index, (void)state;
  return ROY_OK;
}

static RoyStatus actions(RoyWork *work, const RoyState *state, RoySink *sink) {
  const Machine *const machine = work->model;
  if (state->values[machine->accepted])
    return ROY_OK;
  if ((double)state->values[machine->depth] < machine->limit) {
    sink->action(sink, machine->actions[OPEN_ROUND]);
    sink->action(sink, machine->actions[OPEN_SQUARE]);
  }
  static const int closing[] = {[EMPTY] = ACCEPT, [ROUND] = CLOSE_ROUND, [SQUARE] = CLOSE_SQUARE};
  sink->action(sink, machine->actions[closing[state->values[machine->top]]]);
  return ROY_OK;
}

static RoyStatus push(RoyWork *work, RoyStorage *stack, char bracket) {
  if (!roy_storage_resize(stack, stack->length + 1)) {
    snprintf(work->message, sizeof work->message, "no memory for the stack");
    return ROY_FAULT;
  }
  ((char *)stack->bytes)[stack->length - 1] = bracket;
  return ROY_OK;
}

static RoyStatus next(RoyWork *work, RoyState *state, RoyAction action) {
  const Machine *const machine = work->model;
  RoyStorage *const stack = &state->storages[machine->stack];
  RoyStatus status = ROY_OK;
  if (action == machine->actions[OPEN_ROUND])
    status = push(work, stack, ROUND);
  else if (action == machine->actions[OPEN_SQUARE])
    status = push(work, stack, SQUARE);
  else if (action == machine->actions[ACCEPT])
    state->values[machine->accepted] = true;
  else
    stack->length--;
  const unsigned char *const brackets = stack->bytes;
  state->values[machine->depth] = (int64_t)stack->length;
  state->values[machine->top] = stack->length ? brackets[stack->length - 1] : EMPTY;
  return status;
}

const RoySemantics roy_semantics = {
    .size = sizeof(RoySemantics),
    .version = ROY_MODEL_VERSION,
    .name = "stack machine",
    .compile = compile,
    .release = free,
    .initial = initial,
    .actions = actions,
    .next = next,
};
