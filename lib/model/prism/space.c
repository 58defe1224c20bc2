#include "model/prism/table.h"

#include "model/prism/engine.h"

// The worker is an engine. Its `next` holds the variables of the state in its `packed`.
static void *worker_new(const void *self) {
  PrismEngine *const engine = prism_engine_new(self);
  prism_unpack(engine->program, engine->packed, engine->next.values);
  prism_enter(engine, &engine->next);
  return engine;
}

static void worker_free(void *worker) { prism_engine_free(worker); }

static RoyState *view(void *worker, Packed state) {
  PrismEngine *const engine = worker;
  uint64_t difference = 0;
  for (size_t i = 0; i < state.count; i++) {
    difference |= engine->packed[i] ^ state.words[i];
    engine->packed[i] = state.words[i];
  }
  if (difference)
    prism_unpack(engine->program, state.words, engine->next.values);
  return &engine->next;
}

static bool initial(void *worker, Successors *out, Error *error) {
  (void)error;
  const PrismProgram *const program = ((const PrismEngine *)worker)->program;
  const size_t width = program->width;
  for (size_t i = 0; i < program->initial.count / width; i++)
    memcpy(successors_add(out, width, i, 0, 1), program->initial.items + i * width,
           width * sizeof(uint64_t));
  return true;
}

static Expansion expand(void *worker, Packed state, Successors *out, Error *error) {
  PrismEngine *const engine = worker;
  view(engine, state);
  if (prism_expand(engine, state.words, out))
    return EXPAND_OK;
  *error = engine->error;
  return EXPAND_FAULT;
}

Space prism_space(PrismProgram *program) {
  return (Space){.self = program,
                 .width = program->width,
                 .worker_new = worker_new,
                 .worker_free = worker_free,
                 .initial = initial,
                 .expand = expand,
                 .view = view};
}
