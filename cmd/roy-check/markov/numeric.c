#include "numeric.h"

#include "arithmetic.h"
#include "core/json_write.h"
#include "evaluate.h"
#include "question.h"
#include "strategy.h"

// The model's own expressions are rounded before any solver sees them, and 1 - 0.999999 loses six
// digits. Bounds and comparisons leave this share of the precision for that.
#define PADDING_SHARE 1e-3
// A query has up to two stages, whose gaps add up.
#define STAGE_SHARE 0.45
#define FINEST_PRECISION 1e-13

bool numeric_explore(Matrix *matrix, Batch batch, const Request *request, bool *complete,
                     Error *error) {
  const Exploration end = matrix_build(matrix, request->budget, error);
  *complete = end == EXPLORE_COMPLETE;
  for (size_t i = 0; end != EXPLORE_FAULT && !*complete && i < batch.count; i++)
    if (batch.items[i]->answer.note.length == 0)
      explorer_explain(&matrix->explorer, end, &batch.items[i]->answer.note);
  return end != EXPLORE_FAULT;
}

Effort numeric_effort(const Matrix *matrix, const Request *request) {
  const Budget budget = request->budget;
  const uint64_t used =
      store_bytes(&matrix->explorer.store) + 24 * (uint64_t)process_branch_count(&matrix->process);
  const uint64_t spare = budget.memory > used ? (budget.memory - used) / 2 : 0;
  return (Effort){request->precision * STAGE_SHARE, budget.deadline, spare, budget.jobs};
}

// A query's value, over the initial states.
typedef struct {
  bool is_condition;
  Bounds value;
  bool varies;  // the initial states are known to differ, or a range was asked for
  bool settled; // more precision would change nothing
} Outcome;

static void summarise(const Evaluation *evaluation, const Bounds *values, double precision,
                      Outcome *outcome) {
  Bounds hull = values[0], common = values[0];
  for (size_t state = 1; state < evaluation->matrix->explorer.initial_count; state++) {
    hull = bounds_hull(hull, values[state]);
    common = bounds_intersect(common, values[state]);
  }
  outcome->value = outcome->is_condition ? (Bounds){hull.lo, common.hi} : hull;
  const bool precise = outcome->is_condition
                           ? outcome->value.lo == outcome->value.hi
                           : bounds_within(arithmetic_pad(hull, evaluation->padding), precision);
  outcome->varies =
      !precise && !outcome->is_condition && (outcome->varies || common.lo > common.hi);
  outcome->settled = precise || outcome->varies;
}

static void put_bounds(Answer *answer, Bounds bounds, double padding) {
  const Bounds padded = arithmetic_pad(bounds, padding);
  // A probability stays one.
  answer_bounds(answer, padded.lo, bounds.hi <= 1 ? lesser(padded.hi, 1) : padded.hi);
}

static void explain(const Evaluation *evaluation, const Outcome *outcome, Buffer *note) {
  if (outcome->varies)
    buffer_add_text(note, "the value differs from state to state, between lo and hi; "
                          "filter(min|max|avg, ..., \"init\") gives one number");
  else if (effort_spent(&evaluation->effort))
    buffer_add_text(note, "the time limit was reached before the bounds met");
  else if (evaluation->too_large)
    buffer_add_text(note, "the formula's automaton, or the product with it, is too large");
  else if (outcome->is_condition || evaluation->ambiguous)
    buffer_add_text(note, "the bounds cannot separate a value from its threshold");
  else
    buffer_add_text(note, "the bounds could not be brought within the precision");
}

static void put_outcome(const Evaluation *evaluation, const Outcome *outcome, Answer *answer) {
  const Bounds value = outcome->value, leading = evaluation->leading_value;
  // A difference of two precise values may be tiny, and then only its absolute error is small.
  const bool cancels = !evaluation->imprecise && !evaluation->ambiguous &&
                       value.hi - value.lo <= 10 * evaluation->padding;
  if (!outcome->is_condition)
    put_bounds(answer, value, evaluation->padding);
  else if (leading.lo <= leading.hi)
    put_bounds(answer, leading, evaluation->padding);
  if (outcome->is_condition && outcome->settled) {
    answer_truth(answer, value.lo == 1);
  } else if (!outcome->is_condition && !outcome->varies && (outcome->settled || cancels)) {
    answer->value = ANSWER_NUMBER;
    answer->number = arithmetic_representative(value);
  } else {
    explain(evaluation, outcome, &answer->note);
    answer->final = !evaluation->too_large && !effort_spent(&evaluation->effort);
  }
  if (evaluation->needs_memory && answer->note.length == 0)
    buffer_add_text(&answer->note, "no strategy is written for several path operators");
  if (evaluation->printed.length) {
    put_array(&answer->fields, "values");
    buffer_add(&answer->fields, buffer_span(&evaluation->printed));
    end_array(&answer->fields);
  }
}

static bool evaluate_once(Evaluation *evaluation, const Expr *expr, const bool *initial,
                          double precision, Outcome *outcome) {
  evaluation->leading_value = (Bounds){INFINITY, -INFINITY};
  evaluation->printed.length = 0;
  evaluation->ambiguous = false;
  if (evaluation->schedule)
    evaluation->schedule->changes.count = evaluation->schedule->steps = 0;
  Bounds *const values = evaluate(evaluation, expr, initial);
  if (!values)
    return false;
  outcome->varies = expr->kind == EXPR_FILTER && span_is(expr->name, "range");
  summarise(evaluation, values, precision, outcome);
  free(values);
  return true;
}

// A close threshold, or arithmetic on the results, may need more precision than was asked for.
static bool answer_query(const Matrix *matrix, const Scope *scope, Query *query,
                         const bool *initial, const Request *request, Error *error) {
  const Expr *const expr = query->expr;
  Schedule schedule = {0};
  Evaluation evaluation = {
      .matrix = matrix,
      .scope = scope,
      .effort = numeric_effort(matrix, request),
      .padding = request->precision * PADDING_SHARE,
      .leading = expr->kind == EXPR_FILTER ? expr->operands[0] : expr,
      .schedule = request->strategy_path && !process_is_chain(&matrix->process) ? &schedule : NULL,
      .error = error};
  Outcome outcome = {.is_condition = evaluation_is_condition(scope, expr)};
  bool answered = evaluate_once(&evaluation, expr, initial, request->precision, &outcome);
  while (answered && !outcome.settled && !evaluation.imprecise &&
         evaluation.effort.precision > FINEST_PRECISION &&
         (!outcome.is_condition || evaluation.effort.precision > evaluation.padding)) {
    evaluation.effort.precision /= 1000;
    answered = evaluate_once(&evaluation, expr, initial, request->precision, &outcome);
    evaluation.imprecise = false;
    if (effort_spent(&evaluation.effort))
      break;
  }
  if (answered)
    put_outcome(&evaluation, &outcome, &query->answer);
  if (answered && evaluation.schedule && !evaluation.imprecise)
    answered = strategy_write(matrix, query, &schedule, request, error);
  free(schedule.changes.items);
  buffer_free(&evaluation.printed);
  return answered;
}

// A callback may ask about deadlock, which is not known before a state is expanded.
static bool reads_only_variables(const Term *term) {
  for (size_t i = 0; i < term->count; i++)
    if (!reads_only_variables(&term->operands[i]))
      return false;
  return term->kind != TERM_CALLBACK;
}

static bool compile_plain(const Scope *scope, const Expr *expr, const Term **term) {
  Error unused;
  *term = expr && !expr->temporal ? term_compile_as(scope, expr, TYPE_BOOLEAN, &unused) : NULL;
  return !expr || (*term && reads_only_variables(*term));
}

static bool find_stop(const Scope *scope, const Expr *expr, Stop *stop) {
  Question question;
  Error unused;
  if ((expr->kind != EXPR_PROBABILITY && expr->kind != EXPR_REWARD) ||
      !question_read(scope, expr, &question, &unused))
    return false;
  stop->goal_negated = question.path.goal_negated;
  return (question.ask == ASK_UNTIL || question.ask == ASK_REWARD_UNTIL) && !question.path.waits &&
         compile_plain(scope, question.path.hold, &stop->hold) &&
         compile_plain(scope, question.path.goal, &stop->goal);
}

static void list_stops(Matrix *matrix, const Scope *scope, Batch batch) {
  RESERVE(matrix->stops, batch.count);
  for (size_t i = 0; i < batch.count; i++)
    if (!find_stop(scope, batch.items[i]->expr, &matrix->stops.items[i]))
      return;
  matrix->stops.count = batch.count;
}

static bool answer_all(Matrix *matrix, const Scope *scope, Batch batch, const Request *request,
                       Error *error) {
  bool any_supported = false, complete = false;
  for (size_t i = 0; i < batch.count; i++) {
    const char *obstacle = NULL;
    if (!evaluation_prepare(matrix, scope, batch.items[i]->expr, &obstacle, error))
      return false;
    batch.items[i]->answer.note.length = 0;
    buffer_add_text(&batch.items[i]->answer.note, obstacle ? obstacle : "");
    any_supported |= !obstacle;
  }
  list_stops(matrix, scope, batch);
  if (any_supported && !numeric_explore(matrix, batch, request, &complete, error))
    return false;
  if (!complete)
    return true;
  bool *const initial = allocate(matrix->process.state_count, sizeof *initial);
  memset(initial, true, matrix->explorer.initial_count);
  bool answered = true;
  for (size_t i = 0; answered && i < batch.count; i++)
    if (batch.items[i]->answer.note.length == 0)
      answered = answer_query(matrix, scope, batch.items[i], initial, request, error);
  free(initial);
  return answered;
}

bool numeric_solve(Model *model, Batch batch, const Request *request, Error *error) {
  Arena arena = {0};
  const Scope scope = model_scope(model, &arena);
  Matrix matrix = {model};
  const bool answered = answer_all(&matrix, &scope, batch, request, error);
  matrix_free(&matrix);
  arena_free(&arena);
  return answered;
}
