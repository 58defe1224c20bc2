#include "model/explore/state_graph.h"

#include "model/explore/packing.h"
#include "model/state.h"

typedef struct {
  RoySink sink; // first, so that a branch finds the rest
  const Model *model;
  RoyWork work;
  Gather gather;
  RoyState current, next, seen;
  Successors *out;
  Error *error;
  bool failed;
} Worker;

static void add_branch(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                       double weight) {
  Worker *const worker = (Worker *)sink;
  if (worker->failed)
    return;
  const Context *const context = worker->model->context;
  Successors *const out = worker->out;
  const size_t most = packing_most_words(context, next);
  uint64_t *const words = successors_add(out, most, action, choice, weight);
  const size_t count = packing_write(context, next, words, worker->error);
  out->edges.items[out->edges.count - 1].count = (uint32_t)count;
  out->words.count -= most - count;
  worker->failed = count == 0;
}

static void *worker_new(const void *self) {
  const Model *const model = self;
  Worker *const worker = allocate(1, sizeof *worker);
  *worker = (Worker){.sink = {.branch = add_branch},
                     .model = model,
                     .work = work_new(model),
                     .gather = gather_new(),
                     .current = state_new(model->context),
                     .next = state_new(model->context),
                     .seen = state_new(model->context)};
  return worker;
}

static void worker_free(void *pointer) {
  Worker *const worker = pointer;
  work_free(worker->model, &worker->work);
  gather_free(&worker->gather);
  state_free(worker->model->context, &worker->current);
  state_free(worker->model->context, &worker->next);
  state_free(worker->model->context, &worker->seen);
  free(worker);
}

static void begin(Worker *worker, Successors *out, Error *error) {
  worker->out = out;
  worker->error = error;
  worker->failed = false;
}

static bool initial(void *pointer, Successors *out, Error *error) {
  Worker *const worker = pointer;
  const Model *const model = worker->model;
  begin(worker, out, error);
  for (uint64_t i = 0; i < model_initial_count(model) && !worker->failed; i++) {
    state_clear(model->context, &worker->next);
    const RoyStatus status = model->table.initial(&worker->work, i, &worker->next);
    if (!work_check(&worker->work, status, error))
      return false;
    if (status == ROY_OK)
      add_branch(&worker->sink, &worker->next, i, 0, 1);
  }
  return !worker->failed;
}

static RoyStatus take_each_action(Worker *worker) {
  const Model *const model = worker->model;
  if (model->table.actions(&worker->work, &worker->current, gather_clear(&worker->gather)) ==
      ROY_FAULT)
    return ROY_FAULT;
  for (uint32_t i = 0; i < worker->gather.actions.count; i++) {
    const RoyAction action = worker->gather.actions.items[i];
    state_copy(model->context, &worker->next, &worker->current);
    const RoyStatus status = model->table.next(&worker->work, &worker->next, action);
    if (status == ROY_FAULT)
      return ROY_FAULT;
    if (status == ROY_OK)
      add_branch(&worker->sink, &worker->next, action, i, 1);
  }
  return ROY_OK;
}

static Expansion expand(void *pointer, Packed state, Successors *out, Error *error) {
  Worker *const worker = pointer;
  const RoySemantics *const table = &worker->model->table;
  begin(worker, out, error);
  packing_read(worker->model->context, state.words, &worker->current);
  const RoyStatus status = table->successors
                               ? table->successors(&worker->work, &worker->current, &worker->sink)
                               : take_each_action(worker);
  return work_check(&worker->work, status, error) && !worker->failed ? EXPAND_OK : EXPAND_FAULT;
}

static RoyState *view(void *pointer, Packed state) {
  Worker *const worker = pointer;
  packing_read(worker->model->context, state.words, &worker->seen);
  return &worker->seen;
}

static Translated translate(const Model *source, Batch batch, const Request *request, Model *target,
                            Error *error) {
  (void)batch, (void)request, (void)error;
  target->space = (Space){.self = (void *)source,
                          .width = packing_width(source->context),
                          .worker_new = worker_new,
                          .worker_free = worker_free,
                          .initial = initial,
                          .expand = expand,
                          .view = view};
  return TRANSLATE_OK;
}

enum {
  KINDS = QUERY_ANY & ~QUERY_DEADLINE,
  KEPT = ROY_STOCHASTIC | ROY_RATES | ROY_DECISIONS | ROY_GAME
};

// A stochastic model's `next` needs random bits, so its graph can only come from `successors`.
const Family state_graph_family = {
    .semantics = (const Semantics[]){{"state-graph", CAN_EXPLORE}, {0}},
    .translations =
        (const Translation[]){
            {"branches", {NULL, CAN_BRANCH, ROY_TIMED, KINDS}, "state-graph", KEPT, translate},
            {"actions",
             {NULL, CAN_ACT, ROY_TIMED | ROY_STOCHASTIC | CAN_BRANCH, KINDS},
             "state-graph",
             KEPT,
             translate},
            {0}},
};
