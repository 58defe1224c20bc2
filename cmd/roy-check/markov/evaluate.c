#include "evaluate.h"

#include "arithmetic.h"
#include "product.h"

// Met by any bounds that are both positive.
#define ANY_PRECISION 1e280

static bool is_measure(const Expr *expr) {
  return expr->kind >= EXPR_PROBABILITY && expr->kind <= EXPR_STEADY;
}

static bool is_quantifier(const Expr *expr) {
  return expr->kind == EXPR_EXISTS || expr->kind == EXPR_FORALL;
}

bool evaluation_is_condition(const Scope *scope, const Expr *expr) {
  if (!expr->temporal) {
    Error unused;
    const Term *const term = term_compile(scope, expr, &unused);
    return term && term->type == TYPE_BOOLEAN;
  }
  if (expr->kind == EXPR_FILTER)
    return filter_is_condition(scope, expr);
  if (expr->kind == EXPR_CHOICE)
    return evaluation_is_condition(scope, expr->operands[1]);
  if (is_measure(expr))
    return expr->measure->threshold != NULL;
  return is_quantifier(expr) || (expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_IFF);
}

static void want_rewards(Matrix *matrix, uint32_t index) {
  for (size_t i = 0; i < matrix->rewards.count; i++)
    if (matrix->rewards.items[i].index == index)
      return;
  if (index != ROY_NONE)
    PUSH(matrix->rewards, (Rewards){index});
}

static bool prepare_condition(Matrix *matrix, const Scope *scope, const Expr *expr,
                              const char **obstacle, Error *error) {
  if (!expr)
    return true;
  if (!expr->temporal)
    return term_compile_as(scope, expr, TYPE_BOOLEAN, error) != NULL;
  return evaluation_prepare(matrix, scope, expr, obstacle, error) &&
         (evaluation_is_condition(scope, expr) ||
          EXPR_FAIL(expr, error, "%.*s is a number, where a condition is needed", EXPR_ARGS(expr)));
}

static bool prepare_bracket(Matrix *matrix, const Scope *scope, const Expr *expr,
                            const char **obstacle, Error *error) {
  Question question = {.reward = ROY_NONE,
                       .obstacle = "beside P, R and S, E and A take one X, F, G "
                                   "or U without a bound"};
  bool simple = true;
  if (is_measure(expr)
          ? !question_read(scope, expr, &question, error)
          : !question_read_path(scope, expr->operands[0], &question.path, &simple, error))
    return false;
  const bool bounded = question.path.waits || !isinf(question.path.to);
  if (question.ask == ASK_UNSUPPORTED || (is_quantifier(expr) && (!simple || bounded))) {
    *obstacle = question.obstacle;
    return true;
  }
  want_rewards(matrix, question.reward);
  Literal conditions[LINEAR_MOST_NODES];
  const size_t count = question_conditions(&question, conditions);
  for (size_t i = 0; i < count; i++)
    if (!prepare_condition(matrix, scope, conditions[i].condition, obstacle, error))
      return false;
  return true;
}

bool evaluation_prepare(Matrix *matrix, const Scope *scope, const Expr *expr, const char **obstacle,
                        Error *error) {
  if (!expr->temporal)
    return term_compile(scope, expr, error) != NULL;
  if (is_measure(expr) || is_quantifier(expr))
    return prepare_bracket(matrix, scope, expr, obstacle, error);
  if (expr_is_call(expr, "multi"))
    return EXPR_FAIL(expr, error, "multi: queries with several objectives are not supported");
  if (expr->kind != EXPR_FILTER && !arithmetic_supports(expr))
    return EXPR_FAIL(expr, error,
                     "%.*s cannot stand outside P, R or S, nor be applied to their values",
                     EXPR_ARGS(expr));
  const bool is_logical = expr->kind >= EXPR_NOT && expr->kind <= EXPR_IFF;
  for (size_t i = 0; i < expr->count; i++) {
    const bool is_condition = is_logical || (expr->kind == EXPR_CHOICE && i == 0) ||
                              (expr->kind == EXPR_FILTER && i == 1);
    if (!(is_condition ? prepare_condition : evaluation_prepare)(matrix, scope, expr->operands[i],
                                                                 obstacle, error))
      return false;
  }
  return expr->kind != EXPR_FILTER || filter_prepare(scope, expr, error);
}

bool evaluate_truths(Evaluation *evaluation, const Expr *expr, bool negated, Truths *truths) {
  const uint32_t count = evaluation->matrix->process.state_count;
  *truths = (Truths){.decided = true};
  if (!expr)
    return true;
  Bounds *const values = evaluate(evaluation, expr, NULL);
  if (!values)
    return false;
  truths->sure = allocate(count, sizeof(bool));
  truths->possible = allocate(count, sizeof(bool));
  for (uint32_t state = 0; state < count; state++) {
    const Bounds truth = arithmetic_truth(values[state]);
    truths->sure[state] = negated ? truth.hi == 0 : truth.lo == 1;
    truths->possible[state] = negated ? truth.lo == 0 : truth.hi == 1;
    truths->decided &= truth.lo == truth.hi;
  }
  free(values);
  return true;
}

void truths_free(Truths *truths) {
  free(truths->sure);
  free(truths->possible);
}

typedef struct {
  Truths items[LINEAR_MOST_NODES]; // in the order of question_conditions
  size_t count;
  bool decided;
} Conditions;

static Bounds *solve_one_way(Evaluation *evaluation, Measuring measuring,
                             const Conditions *conditions, bool hopefully) {
  const bool *sets[LINEAR_MOST_NODES] = {0};
  for (size_t i = 0; i < conditions->count; i++)
    sets[i] = hopefully ? conditions->items[i].possible : conditions->items[i].sure;
  measuring.hold = sets[0];
  measuring.goal = sets[1];
  measuring.literals = sets;
  if (measuring.question->ask != ASK_LINEAR)
    return measure_solve(&measuring);
  evaluation->needs_memory |= measuring.schedule != NULL;
  Bounds *values = product_solve(&measuring);
  if (values)
    return values;
  evaluation->too_large = true;
  values = allocate(evaluation->matrix->process.state_count, sizeof *values);
  for (uint32_t state = 0; state < evaluation->matrix->process.state_count; state++)
    values[state].hi = 1;
  return values;
}

// Every measure is monotone in its conditions, so the two extremes bound it.
static Bounds *solve_both_ways(Evaluation *evaluation, Measuring measuring,
                               const Conditions *conditions) {
  const uint32_t count = evaluation->matrix->process.state_count;
  evaluation->ambiguous |= !conditions->decided;
  Bounds *values = NULL;
  for (int pass = 0; pass < (conditions->decided ? 1 : 2); pass++) {
    Bounds *const found = solve_one_way(evaluation, measuring, conditions, pass);
    for (uint32_t state = 0; state < count; state++) {
      if (!measuring.wanted || measuring.wanted[state])
        evaluation->imprecise |= !bounds_within(found[state], 2.2 * measuring.effort.precision);
      if (pass)
        found[state] = bounds_hull(found[state], values[state]);
    }
    free(values);
    values = found;
    measuring.schedule = NULL;
  }
  return values;
}

// The solvers give 0 and 1 exactly, so any other value is known to differ from those.
static Bounds meets_threshold(const Evaluation *evaluation, const Question *question, Bounds value,
                              bool qualitative) {
  if (qualitative && value.lo != value.hi)
    value = bounds_exactly(0.5);
  return arithmetic_compare(question->measure->comparison,
                            arithmetic_pad(value, evaluation->padding),
                            bounds_exactly(question->threshold));
}

static Bounds *solve_measure(Evaluation *evaluation, const Expr *expr, const Question *question,
                             const Conditions *conditions, const bool *wanted) {
  const bool leads = expr == evaluation->leading;
  Measuring measuring = {evaluation->matrix, question, .wanted = wanted, evaluation->effort,
                         leads ? evaluation->schedule : NULL};
  bool qualitative =
      expr->measure->threshold && conditions->decided &&
      (question->threshold == 0 || (question->threshold == 1 && expr->kind != EXPR_REWARD));
  if (qualitative && !measuring.schedule)
    measuring.effort.precision = ANY_PRECISION;
  Bounds *const values = solve_both_ways(evaluation, measuring, conditions);
  qualitative &= !evaluation->too_large && !effort_spent(&evaluation->effort);
  for (uint32_t state = 0; state < evaluation->matrix->process.state_count; state++) {
    if (leads && !qualitative && (!wanted || wanted[state]))
      evaluation->leading_value = bounds_hull(evaluation->leading_value, values[state]);
    if (expr->measure->threshold)
      values[state] = meets_threshold(evaluation, question, values[state], qualitative);
  }
  return values;
}

static Bounds *evaluate_measure(Evaluation *evaluation, const Expr *expr, const bool *wanted) {
  Question question;
  if (!question_read(evaluation->scope, expr, &question, evaluation->error))
    return NULL;
  Literal literals[LINEAR_MOST_NODES];
  Conditions conditions = {.count = question_conditions(&question, literals), .decided = true};
  bool ready = true;
  for (size_t i = 0; ready && i < conditions.count; i++) {
    ready = evaluate_truths(evaluation, literals[i].condition, literals[i].negated,
                            &conditions.items[i]);
    conditions.decided &= conditions.items[i].decided;
  }
  Bounds *const values =
      ready ? solve_measure(evaluation, expr, &question, &conditions, wanted) : NULL;
  for (size_t i = 0; i < conditions.count; i++)
    truths_free(&conditions.items[i]);
  return values;
}

static Bounds *evaluate_operator(Evaluation *evaluation, const Expr *expr, const bool *wanted) {
  Bounds **const values = allocate(expr->count, sizeof(Bounds *));
  Bounds *const operands = allocate(expr->count, sizeof *operands);
  size_t ready = 0;
  while (ready < expr->count &&
         (values[ready] = evaluate(evaluation, expr->operands[ready], wanted)))
    ready++;
  Bounds *const result = ready == expr->count ? values[0] : NULL;
  for (uint32_t state = 0; result && state < evaluation->matrix->process.state_count; state++) {
    for (size_t i = 0; i < expr->count; i++)
      operands[i] = values[i][state];
    result[state] = arithmetic_apply(expr, operands, evaluation->padding);
  }
  for (size_t i = result != NULL; i < ready; i++)
    free(values[i]);
  free(values);
  free(operands);
  return result;
}

Bounds *evaluate(Evaluation *evaluation, const Expr *expr, const bool *wanted) {
  if (!expr->temporal) {
    const Term *const term = term_compile(evaluation->scope, expr, evaluation->error);
    return term ? matrix_evaluate(evaluation->matrix, term, evaluation->error) : NULL;
  }
  if (is_measure(expr))
    return evaluate_measure(evaluation, expr, wanted);
  if (is_quantifier(expr))
    return quantifier_evaluate(evaluation, expr);
  return expr->kind == EXPR_FILTER ? filter_evaluate(evaluation, expr)
                                   : evaluate_operator(evaluation, expr, wanted);
}
