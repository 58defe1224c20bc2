#include "matrix.h"

#include "core/json_write.h"
#include "core/threads.h"
#include "large.h"

// The solvers take about this much besides, and it counts against the budget.
enum { SOLVING_BYTES_PER_STATE = 64, SOLVING_BYTES_PER_BRANCH = 8, STATES_PER_THREAD = 1 << 14 };

// So many states are explored whatever the queries, so that a fault in a small model always shows.
enum { UNPRUNED_STATES = 100000 };

typedef struct {
  Matrix *matrix;
  Probe **probes; // each made by its own thread, so that they share no cache lines
  bool pruning;
  ARRAY(uint32_t) first_choice, first_branch;
  size_t branch_room;
  size_t bytes;
} Building;

static Probe *probe_of(const Building *building, size_t thread) {
  if (!building->probes[thread]) {
    building->probes[thread] = allocate(1, sizeof(Probe));
    probe_init(building->probes[thread], building->matrix->model);
  }
  return building->probes[thread];
}

// A fault in a condition is reported later, when all states are evaluated.
static bool prune(void *context, size_t thread, void *worker, Packed state) {
  const Building *const building = context;
  const Matrix *const matrix = building->matrix;
  if (!building->pruning)
    return false;
  Valuation valuation =
      *probe_look(probe_of(building, thread), matrix->model->space.view(worker, state));
  for (size_t i = 0; i < matrix->stops.count; i++) {
    const Stop *const stop = &matrix->stops.items[i];
    if (term_holds(stop->goal, &valuation) == stop->goal_negated &&
        (!stop->hold || term_holds(stop->hold, &valuation)))
      return false;
  }
  return true;
}

static bool ends_choice(const Matrix *matrix, const Visit *visit, size_t edge) {
  return edge + 1 == visit->edge_count ||
         visit->edges[edge + 1].choice != visit->edges[edge].choice ||
         !matrix_has(matrix, ROY_STOCHASTIC);
}

static void note_number(Buffer *note, double number) {
  buffer_add(note, (Span){(const char *)&number, sizeof number});
}

static double take_number(Span *note) {
  double number;
  memcpy(&number, note->text, sizeof number);
  note->text += sizeof number;
  return number;
}

static RoyStatus note_rewards(const Matrix *matrix, RoyWork *work, const RoyState *state,
                              const Visit *visit, uint32_t index, Buffer *note) {
  const RoySemantics *const table = &model_origin(matrix->model)->table;
  double reward = 0, sum = 0;
  if (table->reward(work, state, index, NULL, &reward) == ROY_FAULT)
    return ROY_FAULT;
  note_number(note, reward);
  for (size_t i = 0; i < visit->edge_count; i++) {
    const Edge *const edge = &visit->edges[i];
    if ((i == 0 || edge->action != edge[-1].action) &&
        table->reward(work, state, index, &edge->action, &reward) == ROY_FAULT)
      return ROY_FAULT;
    sum += edge->weight * reward;
    if (ends_choice(matrix, visit, i)) {
      note_number(note, sum);
      sum = 0;
    }
  }
  return ROY_OK;
}

// The note holds the owner, then for each structure the state's reward and its choices'.
static bool inspect(void *context, size_t thread, void *worker, const Visit *visit, Buffer *note,
                    Error *error) {
  const Building *const building = context;
  const Matrix *const matrix = building->matrix;
  const RoySemantics *const table = &model_origin(matrix->model)->table;
  const RoyState *const state = matrix->model->space.view(worker, visit->state);
  RoyWork *const work = &probe_of(building, thread)->work;
  if (matrix_has(matrix, ROY_GAME)) {
    uint32_t player = ROY_NONE;
    if (table->owner && !work_check(work, table->owner(work, state, &player), error))
      return false;
    note_number(note, player);
  }
  for (size_t i = 0; i < matrix->rewards.count; i++)
    if (!work_check(work,
                    note_rewards(matrix, work, state, visit, matrix->rewards.items[i].index, note),
                    error))
      return false;
  return true;
}

static void record_notes(Matrix *matrix, const Visit *visit, size_t choices) {
  Span note = visit->note;
  if (matrix_has(matrix, ROY_GAME))
    PUSH(matrix->owner, (uint32_t)take_number(&note));
  for (size_t i = 0; i < matrix->rewards.count; i++) {
    Rewards *const rewards = &matrix->rewards.items[i];
    PUSH(rewards->of_state, take_number(&note));
    for (size_t choice = 0; choice < choices; choice++)
      PUSH(rewards->of_choice, visit->edge_count ? take_number(&note) : 0);
  }
  for (size_t i = 0; !matrix_has(matrix, ROY_STOCHASTIC) && i < choices; i++)
    PUSH(matrix->label, visit->edge_count
                            ? model_label(model_origin(matrix->model), visit->edges[i].action)
                            : ROY_NONE);
}

static void make_room(Building *building, size_t branches) {
  Process *const process = &building->matrix->process;
  process->target = large_reallocate(process->target, branches, sizeof *process->target);
  process->weight = large_reallocate(process->weight, branches, sizeof *process->weight);
  building->branch_room = branches;
}

static bool record(void *context, const Visit *visit) {
  Building *const building = context;
  Matrix *const matrix = building->matrix;
  const size_t first_choice = building->first_branch.count,
               first = building->first_branch.items[first_choice - 1];
  const size_t end = first + (visit->edge_count ? visit->edge_count : 1);
  if (end >= UINT32_MAX)
    return false;
  if (end > building->branch_room)
    make_room(building, 2 * end);
  uint32_t *const target = matrix->process.target + first;
  double *const weight = matrix->process.weight + first;
  target[0] = visit->id;
  weight[0] = 1;
  for (size_t i = 0; i < visit->edge_count; i++) {
    target[i] = visit->edges[i].target;
    weight[i] = visit->edges[i].weight;
    if (i + 1 < visit->edge_count && ends_choice(matrix, visit, i))
      PUSH(building->first_branch, (uint32_t)(first + i + 1));
  }
  PUSH(building->first_branch, (uint32_t)end);
  PUSH(building->first_choice, (uint32_t)building->first_branch.count - 1);
  PUSH(matrix->deadlock, visit->edge_count == 0);
  const size_t choices = building->first_branch.count - first_choice;
  record_notes(matrix, visit, choices);
  building->bytes += SOLVING_BYTES_PER_STATE +
                     choices * (sizeof(Bounds) + 8 * matrix->rewards.count) +
                     (end - first) * (sizeof *target + sizeof *weight + SOLVING_BYTES_PER_BRANCH);
  return true;
}

static Exploration explore(Building *building, Budget budget, Error *error) {
  Matrix *const matrix = building->matrix;
  const Visitor visitor = {
      .context = building,
      .prune = matrix->stops.count ? prune : NULL,
      .inspect = matrix->rewards.count || matrix_has(matrix, ROY_GAME) ? inspect : NULL,
      .record = record,
      .bytes = &building->bytes};
  if (!explorer_init(&matrix->explorer, &matrix->model->space, budget, visitor, error))
    return EXPLORE_FAULT;
  const Exploration start = explorer_run(&matrix->explorer, UNPRUNED_STATES, error);
  building->pruning = true;
  return start == EXPLORE_PAUSED ? explorer_run(&matrix->explorer, SIZE_MAX, error) : start;
}

Exploration matrix_build(Matrix *matrix, Budget budget, Error *error) {
  Building building = {matrix, allocate(budget.jobs, sizeof(Probe *))};
  PUSH(building.first_choice, 0);
  PUSH(building.first_branch, 0);
  const Exploration end = explore(&building, budget, error);
  matrix->explorer.visitor = (Visitor){0};
  matrix->process = (Process){(uint32_t)building.first_choice.count - 1,
                              (uint32_t)building.first_branch.count - 1,
                              building.first_choice.items,
                              building.first_branch.items,
                              matrix->process.target,
                              matrix->process.weight};
  for (size_t i = 0; i < budget.jobs; i++) {
    if (building.probes[i])
      probe_free(building.probes[i]);
    free(building.probes[i]);
  }
  free(building.probes);
  return end == EXPLORE_STOPPED ? EXPLORE_OUT_OF_MEMORY : end;
}

void matrix_free(Matrix *matrix) {
  for (size_t i = 0; i < matrix->rewards.count; i++) {
    free(matrix->rewards.items[i].of_state.items);
    free(matrix->rewards.items[i].of_choice.items);
  }
  free(matrix->rewards.items);
  free(matrix->stops.items);
  if (matrix->explorer.space)
    explorer_free(&matrix->explorer);
  process_free(&matrix->process);
  free(matrix->deadlock.items);
  free(matrix->owner.items);
  free(matrix->label.items);
}

void viewer_init(Viewer *viewer, const Matrix *matrix) {
  const Space *const space = &matrix->model->space;
  viewer->matrix = matrix;
  probe_init(&viewer->probe, matrix->model);
  viewer->worker = viewer->probe.worker = space->worker_new(space->self);
}

void viewer_free(Viewer *viewer) {
  probe_free(&viewer->probe);
  viewer->matrix->model->space.worker_free(viewer->worker);
}

const RoyState *viewer_look(Viewer *viewer, StateId state) {
  const Matrix *const matrix = viewer->matrix;
  viewer->probe.packed = store_state(&matrix->explorer.store, state);
  RoyState *const seen = matrix->model->space.view(viewer->worker, viewer->probe.packed);
  seen->deadlock = matrix->deadlock.items[state];
  probe_look(&viewer->probe, seen);
  return seen;
}

void viewer_put_variables(const Viewer *viewer, const int64_t *values, const int64_t *before,
                          Buffer *out) {
  const Context *const context = viewer->matrix->model->context;
  for (size_t i = 0; i < context->variables.count; i++) {
    const Variable *const variable = &context->variables.items[i];
    if (variable->hidden || (before && before[i] == values[i]))
      continue;
    put_key(out, variable->name);
    if (variable->boolean)
      put_boolean(out, NULL, values[i]);
    else
      put_integer(out, NULL, values[i]);
  }
}

typedef struct {
  const Matrix *matrix;
  const Term *term;
  Bounds *values;
  size_t threads;
  Error *errors; // by thread; empty without a fault
} Scan;

static void scan_share(void *context, size_t thread) {
  const Scan *const scan = context;
  const size_t count = scan->matrix->process.state_count;
  const size_t end = count * (thread + 1) / scan->threads;
  Viewer viewer;
  viewer_init(&viewer, scan->matrix);
  for (size_t state = count * thread / scan->threads; state < end; state++) {
    viewer_look(&viewer, (StateId)state);
    scan->values[state] = bounds_exactly(term_number(scan->term, &viewer.probe.valuation));
    if (!probe_check(&viewer.probe, &scan->errors[thread]))
      break;
  }
  viewer_free(&viewer);
}

Bounds *matrix_evaluate(const Matrix *matrix, const Term *term, Error *error) {
  const size_t count = matrix->process.state_count, most = 1 + count / STATES_PER_THREAD;
  const size_t threads = matrix->explorer.budget.jobs < most ? matrix->explorer.budget.jobs : most;
  Scan scan = {matrix, term, large_allocate(count, sizeof(Bounds)), threads,
               allocate(threads, sizeof(Error))};
  bool evaluated = threads_run(threads, scan_share, &scan, error);
  for (size_t i = 0; evaluated && i < threads; i++)
    if (scan.errors[i].message[0]) {
      *error = scan.errors[i];
      evaluated = false;
    }
  free(scan.errors);
  if (evaluated)
    return scan.values;
  free(scan.values);
  return NULL;
}
