// A state is one word: the observer's belief, above the number of the state that the model is in.
#include "model/observation/family.h"

#include "model/observation/beliefs.h"
#include "model/probe.h"

typedef struct {
  const Beliefs *beliefs;
  void *inner;
} Worker;

static inline StateId actual_of(Packed state) { return (StateId)state.words[0]; }
static inline uint32_t belief_of(Packed state) { return (uint32_t)(state.words[0] >> 32); }
static inline uint64_t pair(uint32_t belief, StateId actual) {
  return (uint64_t)belief << 32 | actual;
}

static Packed inner_state(const Worker *worker, Packed state) {
  return store_state(&worker->beliefs->explorer.store, actual_of(state));
}

// ---- The space

static void *worker_new(const void *self) {
  const Beliefs *const beliefs = self;
  Worker *const worker = allocate(1, sizeof *worker);
  *worker = (Worker){beliefs, beliefs->space.worker_new(beliefs->space.self)};
  return worker;
}

static void worker_free(void *pointer) {
  Worker *const worker = pointer;
  worker->beliefs->space.worker_free(worker->inner);
  free(worker);
}

static bool initial(void *pointer, Successors *out, Error *error) {
  const Beliefs *const beliefs = ((Worker *)pointer)->beliefs;
  Successors inner = {0};
  const bool ok = beliefs->space.initial(((Worker *)pointer)->inner, &inner, error);
  for (Edge *edge = inner.edges.items; edge < inner.edges.items + inner.edges.count; edge++)
    edge->target = store_find(&beliefs->explorer.store, edge_state(&inner, edge));
  for (size_t i = 0; ok && i < inner.edges.count; i++) {
    const Edge edge = inner.edges.items[i];
    *successors_add(out, 1, edge.action, edge.choice, edge.weight) =
        pair(beliefs_at_start(beliefs, edge.target), edge.target);
  }
  successors_free(&inner);
  return ok;
}

static Expansion expand(void *pointer, Packed state, Successors *out, Error *error) {
  const Beliefs *const beliefs = ((Worker *)pointer)->beliefs;
  const StateId actual = actual_of(state);
  (void)error;
  for (size_t i = beliefs_first_passage(beliefs, actual); i < beliefs->ends.items[actual]; i++) {
    const Passage *const step = &beliefs->passages.items[i];
    *successors_add(out, 1, step->action, step->choice, step->weight) =
        pair(beliefs_after(beliefs, belief_of(state), actual, step), step->target);
  }
  return EXPAND_OK;
}

static RoyState *view(void *pointer, Packed state) {
  const Worker *const worker = pointer;
  return worker->beliefs->space.view(worker->inner, inner_state(worker, state));
}

static unsigned flags(void *pointer, Packed state) {
  const Worker *const worker = pointer;
  const Beliefs *const beliefs = worker->beliefs;
  if (beliefs->space.flags)
    return beliefs->space.flags(worker->inner, inner_state(worker, state));
  const StateId actual = actual_of(state);
  return beliefs_first_passage(beliefs, actual) == beliefs->ends.items[actual] ? STATE_DEADLOCK : 0;
}

static bool realise(void *pointer, const Path *path, PathRow *row, void *context, Error *error) {
  const Worker *const worker = pointer;
  Path inner = {.actions = path->actions};
  for (size_t i = 0; i < path->states.count; i++)
    PUSH(inner.states, inner_state(worker, path->states.items[i]));
  const bool ok = worker->beliefs->space.realise(worker->inner, &inner, row, context, error);
  free(inner.states.items);
  return ok;
}

// ---- K

static double is_known(const void *known, size_t argument, Valuation *valuation) {
  (void)argument;
  return ((const bool *)known)[belief_of(((const Probe *)valuation->state)->packed)];
}

static bool holds_throughout(const Term *condition, uint32_t belief, Probe *probe) {
  const Beliefs *const beliefs = ((const Worker *)probe->worker)->beliefs;
  bool holds = true;
  for (size_t i = 0; holds && i < belief_size(beliefs, belief); i++) {
    const uint64_t word = pair(belief, belief_member(beliefs, belief, i));
    probe->packed = (Packed){&word, 1};
    RoyState *const state = view(probe->worker, probe->packed);
    state->deadlock = flags(probe->worker, probe->packed) & STATE_DEADLOCK;
    holds = term_holds(condition, probe_look(probe, state));
  }
  probe->packed = (Packed){0};
  return holds;
}

// It is worked out for every belief at once, so that evaluating it is a look-up.
static const Term *resolve_knowledge(const Model *model, const Scope *scope, const Expr *call,
                                     Error *error) {
  const Beliefs *const beliefs = model->self;
  if (call->count != 1 || call->temporal) {
    error_set(error, "K takes one condition, without temporal operators");
    return NULL;
  }
  const Term *const condition = term_compile_as(scope, call->operands[0], TYPE_BOOLEAN, error);
  if (!condition)
    return NULL;
  bool *const known = arena_allocate(scope->arena, beliefs->sets.count + 1), ok = true;
  Probe probe;
  probe_init(&probe, model);
  probe.worker = worker_new(beliefs);
  for (uint32_t belief = 0; ok && belief < beliefs->sets.count; belief++) {
    known[belief] = holds_throughout(condition, belief, &probe);
    ok = probe_check(&probe, error);
  }
  worker_free(probe.worker);
  probe_free(&probe);
  return ok ? term_callback(scope->arena, TYPE_BOOLEAN, is_known, known, 0) : NULL;
}

static const Term *resolve(const Model *model, const Scope *scope, const Expr *expr, Error *error) {
  return expr_is_call(expr, "K") ? resolve_knowledge(model, scope, expr, error)
                                 : model_resolve_from(model->source, scope, expr, error);
}

// ---- The translation

static void release(void *beliefs) {
  beliefs_free(beliefs);
  free(beliefs);
}

static Translated translate(const Model *source, Batch batch, const Request *request, Model *target,
                            Error *error) {
  (void)batch;
  Beliefs *const beliefs = allocate(1, sizeof *beliefs);
  target->self = beliefs;
  target->table.release = release;
  target->resolve = resolve;
  target->space = (Space){.self = beliefs,
                          .width = 1,
                          .worker_new = worker_new,
                          .worker_free = worker_free,
                          .initial = initial,
                          .expand = expand,
                          .view = view,
                          .flags = flags,
                          .realise = source->space.realise ? realise : NULL};
  if (request->observed.count == 0) {
    error_set(error,
              "K needs an observer: name the actions and variables that it sees with --observe");
    return TRANSLATE_FAULT;
  }
  return beliefs_choose(beliefs, source, &request->observed, error)
             ? beliefs_build(beliefs, source, request->budget, error)
             : TRANSLATE_FAULT;
}

static bool accepts(const Model *origin, const Query *query, const Request *request) {
  (void)origin, (void)request;
  return query->knows;
}

enum { KEPT = ROY_STOCHASTIC | ROY_RATES | ROY_DECISIONS | ROY_GAME | ROY_SYMBOLIC };

const Family observation_family = {
    .semantics = (const Semantics[]){{"knowledge-graph", CAN_EXPLORE | CAN_KNOW}, {0}},
    .translations = (const Translation[]){{"observation",
                                           {NULL, CAN_EXPLORE, CAN_KNOW, QUERY_ANY, accepts},
                                           "knowledge-graph",
                                           KEPT,
                                           translate},
                                          {0}},
};
