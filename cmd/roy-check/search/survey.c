#include "roy-check/search/survey.h"

#include <math.h>

// A state's note is its flags, the bits of the CTL atoms, and then any number of these.
typedef struct {
  Goal *goal;
  const Term *faulty;
  double value;
} Finding;

static Valuation *look(const Survey *survey, Probe *probe, void *worker, Packed packed,
                       unsigned flags) {
  RoyState *const state = survey->model->space.view(worker, packed);
  state->deadlock = flags & STATE_DEADLOCK;
  probe->worker = worker;
  probe->packed = packed;
  return probe_look(probe, state);
}

// Whether a fault matters depends on whether its goal is still open when its state is recorded.
static inline void report_finding(Probe *probe, Goal *goal, const Term *term, bool found,
                                  double value, Buffer *note) {
  const bool faulty = probe->failed || probe->valuation.faulty;
  if (!found && !faulty)
    return;
  const Finding finding = {goal, faulty ? term : NULL, value};
  buffer_add(note, (Span){(const char *)&finding, sizeof finding});
  probe->failed = false;
  probe->valuation.faulty = NULL;
}

static void evaluate_goals(const Survey *survey, Probe *probe, Buffer *note) {
  for (Goal *goal = survey->goals; goal < survey->goals + survey->goal_count; goal++) {
    if (!goal->term || atomic_load_explicit(&goal->done, memory_order_relaxed))
      continue;
    if (goal->kind == GOAL_REACH) {
      const bool found = term_holds(goal->term, &probe->valuation) == goal->positive;
      report_finding(probe, goal, goal->term, found, 0, note);
      continue;
    }
    const double value = (goal->positive ? 1 : -1) * term_number(goal->term, &probe->valuation);
    const bool better = value > atomic_load_explicit(&goal->best, memory_order_relaxed);
    report_finding(probe, goal, goal->term, better, value, note);
  }
}

static void evaluate_atoms(const Ctl *ctl, Probe *probe, Buffer *note) {
  const size_t start = note->length;
  memset(buffer_room(note, ctl_label_bytes(ctl)), 0, ctl_label_bytes(ctl));
  note->length += ctl_label_bytes(ctl);
  for (size_t i = 0; i < ctl->atoms.count; i++) {
    const bool holds = term_holds(ctl->atoms.items[i], &probe->valuation);
    ((uint8_t *)note->text)[start + i / 8] |= (uint8_t)(holds << i % 8);
    report_finding(probe, NULL, ctl->atoms.items[i], false, 0, note);
  }
}

static void measure(Surveyor *surveyor, const int64_t *values, size_t count) {
  double total = 0;
  int64_t most = surveyor->most_value;
  for (size_t i = 0; i < count; i++) {
    total += (double)values[i];
    most = values[i] > most ? values[i] : most;
  }
  surveyor->most_value = most;
  surveyor->most_total = total > surveyor->most_total ? total : surveyor->most_total;
}

static inline unsigned flags_of(const Space *space, void *worker, const Visit *visit) {
  if (space->flags)
    return space->flags(worker, visit->state);
  return visit->edge_count ? 0 : STATE_DEADLOCK;
}

static bool inspect(void *context, size_t thread, void *worker, const Visit *visit, Buffer *note,
                    Error *error) {
  (void)error;
  const Survey *const survey = context;
  const unsigned flags = flags_of(&survey->model->space, worker, visit);
  buffer_add_char(note, (char)flags);
  if (!survey->looks)
    return true;
  Surveyor *const surveyor = &survey->surveyors[thread];
  const Valuation *const valuation = look(survey, &surveyor->probe, worker, visit->state, flags);
  if (survey->ctl.nodes.count)
    evaluate_atoms(&survey->ctl, &surveyor->probe, note);
  evaluate_goals(survey, &surveyor->probe, note);
  if (survey->request->bounds)
    measure(surveyor, valuation->integers, survey->model->context->variables.count);
  return true;
}

static size_t trim(void *context, const Visit *visit) {
  return ctl_edges_needed(&((const Survey *)context)->ctl, visit);
}

void survey_close_goal(Survey *survey, Goal *goal) {
  atomic_store_explicit(&goal->done, true, memory_order_relaxed);
  survey->open--;
}

static void record_finding(Survey *survey, Finding finding, StateId id) {
  Goal *const goal = finding.goal;
  if (goal && goal->done)
    return;
  if (finding.faulty || !goal) {
    survey->faulty = finding.faulty;
  } else if (goal->kind == GOAL_REACH) {
    goal->found = id;
    survey_close_goal(survey, goal);
  } else if (finding.value > goal->best) {
    goal->found = id;
    atomic_store_explicit(&goal->best, finding.value, memory_order_relaxed);
  }
}

static bool record(void *context, const Visit *visit) {
  Survey *const survey = context;
  if (visit->note.length == 0) {
    survey->deadlock |= visit->edge_count == 0;
    return true;
  }
  survey->deadlock |= (visit->note.text[0] & STATE_DEADLOCK) != 0;
  if (survey->ctl.nodes.count)
    ctl_record(&survey->ctl, visit);
  for (size_t at = 1 + ctl_label_bytes(&survey->ctl); at < visit->note.length;
       at += sizeof(Finding)) {
    Finding finding;
    memcpy(&finding, visit->note.text + at, sizeof finding);
    record_finding(survey, finding, visit->id);
  }
  return survey->open && !survey->faulty;
}

static bool compile_goal(Survey *survey, Goal *goal, Error *error) {
  const Model *const model = survey->model;
  const Scope scope = model_scope(model, &survey->arena);
  const Expr *const expr = goal->query->expr;
  if (goal->query->kind == QUERY_SPACE)
    return true;
  survey->looks = true;
  goal->positive = expr->kind == EXPR_EXISTS || expr_is_call(expr, "sup");
  if (goal->query->kind == QUERY_BOUND) {
    goal->kind = GOAL_BOUND;
    goal->term = term_compile_as(&scope, expr->operands[0], TYPE_REAL, error);
    return goal->term;
  }
  const bool from_each = model->every_initial && model_initial_count(model_origin(model)) > 1;
  if (goal->query->kind == QUERY_REACH && !(goal->positive && from_each)) {
    goal->kind = GOAL_REACH;
    goal->term = term_compile_as(&scope, expr->operands[0]->operands[0], TYPE_BOOLEAN, error);
    return goal->term;
  }
  goal->kind = GOAL_CTL;
  survey->ctl.floating = goal->query->window.floating;
  return ctl_add(&survey->ctl, &scope, expr, &goal->root, error);
}

bool survey_init(Survey *survey, Model *model, Batch batch, const Request *request, Error *error) {
  *survey = (Survey){.model = model,
                     .request = request,
                     .surveyors = allocate(request->budget.jobs, sizeof(Surveyor)),
                     .goals = allocate(batch.count, sizeof(Goal)),
                     .goal_count = batch.count,
                     .looks = request->bounds,
                     .open = batch.count};
  for (size_t i = 0; i < request->budget.jobs; i++)
    probe_init(&survey->surveyors[i].probe, model);
  for (size_t i = 0; i < batch.count; i++) {
    Goal *const goal = &survey->goals[i];
    goal->query = batch.items[i];
    goal->found = NO_STATE;
    goal->best = -INFINITY;
    if (!compile_goal(survey, goal, error))
      return false;
  }
  const Visitor visitor = {.context = survey,
                           .inspect = survey->looks || model->space.flags ? inspect : NULL,
                           .record = record,
                           .bytes = &survey->ctl.bytes,
                           .paths = (survey->looks && request->witnesses) || model->space.pumps,
                           .trim = survey->ctl.floating ? trim : NULL};
  return explorer_init(&survey->explorer, &model->space, request->budget, visitor, error);
}

void survey_free(Survey *survey) {
  for (size_t i = 0; i < survey->request->budget.jobs; i++)
    probe_free(&survey->surveyors[i].probe);
  free(survey->surveyors);
  free(survey->goals);
  ctl_free(&survey->ctl);
  explorer_free(&survey->explorer);
  arena_free(&survey->arena);
}

// Evaluates the term once more, for the message.
static void explain_fault(Survey *survey, Error *error) {
  const Space *const space = &survey->model->space;
  Probe *const probe = &survey->surveyors[0].probe;
  void *const worker = space->worker_new(space->self);
  const Packed state = store_state(&survey->explorer.store, (StateId)survey->explorer.recorded - 1);
  for (unsigned flags = 0; flags <= STATE_DEADLOCK; flags += STATE_DEADLOCK) {
    term_number(survey->faulty, look(survey, probe, worker, state, flags));
    if (!probe_check(probe, error))
      break;
  }
  space->worker_free(worker);
}

Exploration survey_run(Survey *survey, size_t until, Error *error) {
  const Exploration end = explorer_run(&survey->explorer, until, error);
  if (!survey->faulty)
    return end;
  explain_fault(survey, error);
  return EXPLORE_FAULT;
}
