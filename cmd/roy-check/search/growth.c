// Showing that a state space is infinite.
#include "roy-check/search/survey.h"

#include "core/json_write.h"

#include <math.h>

// How much the term changes each time the variables grow; NaN unless that is always the same.
static double slope(const Term *term, const int64_t *growth) {
  if (term->kind == TERM_CONSTANT || term->kind == TERM_INTEGER)
    return term->kind == TERM_INTEGER ? (double)growth[term->slot] : 0;
  const Term *const operands = term->operands;
  if (term->kind == TERM_NEGATE)
    return -slope(operands, growth);
  if (term->kind == TERM_SUBTRACT)
    return slope(&operands[0], growth) - slope(&operands[1], growth);
  if (term->kind == TERM_MULTIPLY && operands[0].kind == TERM_CONSTANT)
    return operands[0].number * slope(&operands[1], growth);
  if (term->kind == TERM_MULTIPLY && operands[1].kind == TERM_CONSTANT)
    return operands[1].number * slope(&operands[0], growth);
  double total = term->kind == TERM_ADD ? 0 : NAN;
  for (size_t i = 0; i < term->count && !isnan(total); i++)
    total += slope(&operands[i], growth);
  return total;
}

// The growth is a sum over stretches, so a linear term that grows with it grows with one of them.
static bool has_no_bound(const Term *term, bool above, const int64_t *growth) {
  if (term->kind != (above ? TERM_MAX : TERM_MIN))
    return slope(term, growth) * (above ? 1 : -1) > 0;
  for (size_t i = 0; i < term->count; i++)
    if (has_no_bound(&term->operands[i], above, growth))
      return true;
  return false;
}

static bool find_growth(const Survey *survey, StateId id, int64_t *growth, bool *grows,
                        Error *error) {
  const Space *const space = &survey->model->space;
  Path path = {0};
  const bool ok = explorer_path(&survey->explorer, id, &path, error);
  void *const worker = space->worker_new(space->self);
  memset(growth, 0, survey->model->context->variables.count * sizeof *growth);
  *grows = ok && space->pumps(worker, &path, growth);
  space->worker_free(worker);
  path_free(&path);
  return ok;
}

static void name_growth(const Context *context, const int64_t *growth, Buffer *out) {
  for (size_t i = 0; i < context->variables.count; i++)
    if (growth[i] > 0)
      buffer_printf(out, "%s%.*s", out->length ? ", " : "",
                    SPAN_ARGS(context->variables.items[i].name));
}

static void answer_space(const Survey *survey, const int64_t *growth, Answer *answer) {
  const Context *const context = survey->model->context;
  answer_truth(answer, true);
  put_number(&answer->fields, "states", INFINITY);
  put_number(&answer->fields, "edges", INFINITY);
  put_raw(&answer->fields, "deadlock", span_of(survey->deadlock ? "true" : "null"));
  put_array(&answer->fields, "unbounded");
  for (size_t i = 0; i < context->variables.count; i++)
    if (growth[i] > 0)
      put_string(&answer->fields, NULL, context->variables.items[i].name);
  end_array(&answer->fields);
}

static void answer_goals(Survey *survey, const int64_t *growth, Buffer *names) {
  names->length = 0;
  name_growth(survey->model->context, growth, names);
  for (Goal *goal = survey->goals; goal < survey->goals + survey->goal_count; goal++) {
    const double endless = goal->positive ? INFINITY : -INFINITY;
    Answer *const answer = &goal->query->answer;
    if (!goal->done && goal->kind == GOAL_SPACE)
      answer_space(survey, growth, answer);
    else if (!goal->done && goal->kind == GOAL_BOUND &&
             has_no_bound(goal->term, goal->positive, growth))
      answer_number(answer, endless, endless, endless);
    else
      continue;
    buffer_printf(&answer->note, "the model is unbounded in %s", buffer_string(names));
    survey_close_goal(survey, goal);
  }
}

// It tries the paths to the newest state, and to the best one of each sup or inf.
bool growth_examine(Survey *survey, Buffer *names, Error *error) {
  int64_t *const growth = allocate(survey->model->context->variables.count + 1, sizeof *growth);
  bool ok = true;
  for (size_t i = 0; ok && i <= survey->goal_count; i++) {
    const Goal *const goal = i ? &survey->goals[i - 1] : NULL;
    if (goal && (goal->done || goal->found == NO_STATE))
      continue;
    bool grows = false;
    ok = find_growth(survey, goal ? goal->found : (StateId)survey->explorer.store.count - 1, growth,
                     &grows, error);
    if (grows)
      answer_goals(survey, growth, names);
  }
  free(growth);
  return ok;
}
