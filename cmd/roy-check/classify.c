#include "roy-check/classify.h"

#include "model/probe.h"

#include <math.h>

typedef bool ExprTest(const Expr *expr);

static size_t count_nodes(const Expr *expr, ExprTest *test) {
  size_t count = test(expr);
  for (size_t i = 0; i < expr->count; i++)
    count += count_nodes(expr->operands[i], test);
  return count;
}

static bool is_measure(const Expr *expr) { return expr->kind >= EXPR_PROBABILITY; }
static bool is_knowledge(const Expr *expr) { return expr_is_call(expr, "K"); }
static bool has_window(const Expr *expr) { return expr->bound.kind != BOUND_NONE; }
static bool is_connective(const Expr *expr) {
  return expr->kind >= EXPR_NOT && expr->kind <= EXPR_IFF;
}

static bool is_path_operator(const Expr *expr) {
  return expr->kind >= EXPR_NEXT && expr->kind <= EXPR_UNTIL;
}

bool expr_is_flat(const Expr *expr) {
  if (!expr_is_quantifier(expr) || !is_path_operator(expr->operands[0]))
    return false;
  const Expr *const path = expr->operands[0];
  return !path->operands[0]->temporal && !path->operands[path->count - 1]->temporal;
}

// Whether one run shows that the formula has this truth value. A symbolic graph, whose paths are
// runs but whose branches need not be open to every state, preserves such formulas.
static bool one_run_shows(const Expr *expr, bool truth) {
  if (!expr->temporal)
    return true;
  const Expr *const first = expr->operands[0];
  if (expr->kind == EXPR_NOT)
    return one_run_shows(first, !truth);
  if (expr->kind == EXPR_IFF)
    return false;
  if (is_connective(expr)) {
    const Expr *const second = expr->operands[1];
    const bool needs_both = (expr->kind == EXPR_AND) == truth;
    return !(needs_both && first->temporal && second->temporal) &&
           one_run_shows(first, truth != (expr->kind == EXPR_IMPLIES)) &&
           one_run_shows(second, truth);
  }
  if ((expr->kind == EXPR_EXISTS) != truth)
    return false;
  const bool arrives = first->kind == EXPR_NEXT || (first->kind == EXPR_ALWAYS) != truth;
  if (!arrives || (first->kind == EXPR_UNTIL && first->operands[0]->temporal))
    return expr_is_flat(expr);
  return one_run_shows(first->operands[first->count - 1], truth);
}

static bool is_linear(const Expr *expr) {
  if (expr->temporal && is_connective(expr))
    return is_linear(expr->operands[0]) && is_linear(expr->operands[expr->count - 1]);
  return one_run_shows(expr, true) || one_run_shows(expr, false);
}

static const Expr *forget_knowledge(void *context, const Expr *expr, Error *error) {
  (void)context, (void)error;
  return is_knowledge(expr) && expr->count == 1 ? expr->operands[0] : expr;
}

static bool check_term(const Scope *scope, const Expr *expr, Type type, Error *error) {
  const Expr *const plain = expr_rewrite(scope->arena, expr, forget_knowledge, NULL, error);
  return plain && term_compile_as(scope, plain, type, error);
}

static bool check_conditions(const Scope *scope, const Expr *expr, Error *error) {
  if (!expr->temporal)
    return check_term(scope, expr, TYPE_BOOLEAN, error);
  for (size_t i = 0; i < expr->count; i++)
    if (!check_conditions(scope, expr->operands[i], error))
      return false;
  return true;
}

static bool check_ctl(const Scope *scope, const Expr *expr, Error *error) {
  if (!expr->temporal)
    return check_term(scope, expr, TYPE_BOOLEAN, error);
  const Expr *const parent = expr_is_quantifier(expr) ? expr->operands[0] : expr;
  if (expr_is_quantifier(expr) ? !is_path_operator(parent) : !is_connective(expr))
    return EXPR_FAIL(expr, error,
                     "\"%.*s\" is not CTL: each X, F, G and U needs its own E or A, as in EF p or "
                     "A(p U q), or must stand in P=? [ ... ]",
                     EXPR_ARGS(expr));
  for (size_t i = 0; i < parent->count; i++)
    if (!check_ctl(scope, parent->operands[i], error))
      return false;
  return true;
}

static bool read_window(const Scope *scope, const Expr *expr, Window *window, Error *error) {
  const Expr *const path = expr->operands[0];
  const Bound bound = path->bound;
  *window = (Window){0, INFINITY, bound.low_open, bound.high_open,
                     (expr->kind == EXPR_FORALL) != (path->kind == EXPR_ALWAYS)};
  if (bound.kind == BOUND_ROWS || path->kind == EXPR_NEXT)
    return EXPR_FAIL(expr, error, "only F, G and U take a deadline, and only in time");
  if ((bound.low && !term_compile_constant(scope, bound.low, TYPE_REAL, &window->from, error)) ||
      (bound.high && !term_compile_constant(scope, bound.high, TYPE_REAL, &window->to, error)))
    return false;
  if (!(window->from >= 0 && window->from <= window->to) || isinf(window->from) ||
      (window->from == window->to && (window->from_open || window->to_open)))
    return EXPR_FAIL(expr, error, "the time window of \"%.*s\" is empty", EXPR_ARGS(expr));
  return true;
}

static QueryKind measure_kind(const Expr *expr) {
  const bool plain = expr->kind == EXPR_PROBABILITY && expr->measure->optimum == OPTIMUM_NONE &&
                     !expr->measure->has_coalition && count_nodes(expr, is_measure) == 1 &&
                     count_nodes(expr, expr_is_quantifier) == 0;
  return plain ? QUERY_PROBABILITY : QUERY_QUANTITY;
}

static bool is_ef_or_ag(const Expr *expr) {
  return expr_is_quantifier(expr) &&
         expr->operands[0]->kind == (expr->kind == EXPR_EXISTS ? EXPR_EVENTUALLY : EXPR_ALWAYS);
}

// The one temporal operator under EF or AG, if one run decides the whole; or NULL.
static const Expr *nested_deadline(const Expr *expr) {
  if (!is_ef_or_ag(expr) || has_window(expr->operands[0]) ||
      count_nodes(expr, expr_is_quantifier) != 2 || !one_run_shows(expr, expr->kind == EXPR_EXISTS))
    return NULL;
  const Expr *inner = expr->operands[0]->operands[0];
  while (!expr_is_quantifier(inner))
    inner = inner->operands[inner->operands[0]->temporal ? 0 : 1];
  return inner;
}

static bool classify_deadline(Query *query, const Scope *scope, Error *error) {
  const Expr *const expr = query->expr;
  const Expr *const deadline = expr_is_flat(expr) ? expr : nested_deadline(expr);
  query->kind = QUERY_DEADLINE;
  if (!deadline)
    return EXPR_FAIL(expr, error,
                     "a deadline can be nested only as the one temporal operator in AG(p -> A...) "
                     "or EF(p && E...), which \"%.*s\" is not",
                     EXPR_ARGS(expr));
  const bool ok = read_window(scope, deadline, &query->window, error);
  query->window.floating = deadline != expr;
  return ok;
}

// W and R are parsed as a negated U, and E [ !path ] is !A [ path ].
static const Expr *lift_negation(void *arena, const Expr *expr, Error *error) {
  if (!expr_is_quantifier(expr) || expr->operands[0]->kind != EXPR_NOT ||
      !is_path_operator(expr->operands[0]->operands[0]))
    return expr;
  const Expr *const dual = expr_unary(arena, expr->kind == EXPR_EXISTS ? EXPR_FORALL : EXPR_EXISTS,
                                      expr, expr->operands[0]->operands[0], error);
  return expr_unary(arena, EXPR_NOT, expr, expr_inverted(arena, dual), error);
}

// As in PRISM, a Markov model is asked for an expression's value, not whether it is other than 0.
static bool asks_for_number(const Model *model, const Scope *scope, const Expr *expr) {
  if (expr->temporal ||
      (model->table.characteristics & (ROY_STOCHASTIC | ROY_TIMED)) != ROY_STOCHASTIC)
    return false;
  Error unused;
  const Term *const term = term_compile(scope, expr, &unused);
  return term && term->type != TYPE_BOOLEAN;
}

bool query_classify(Query *query, const Model *model, const Request *request, Arena *arena,
                    Error *error) {
  const Expr *const expr = request->controllable.count
                               ? query->expr
                               : expr_rewrite(arena, query->expr, lift_negation, arena, error);
  if (!expr)
    return false;
  query->expr = expr;
  const Scope scope = model_scope(model, arena);
  query->knows = count_nodes(expr, is_knowledge) > 0;
  if (request->controllable.count) {
    query->kind = QUERY_CONTROL;
    return !(model->table.characteristics & (ROY_TIMED | ROY_STOCHASTIC)) ||
           FAIL(error,
                "--controllable needs a model without time or chance, not one of the kind \"%s\"",
                model->semantics);
  }
  if (count_nodes(expr, is_measure) || asks_for_number(model, &scope, expr)) {
    query->kind = measure_kind(expr);
    return query->kind != QUERY_PROBABILITY || check_conditions(&scope, expr, error);
  }
  if ((expr_is_call(expr, "sup") || expr_is_call(expr, "inf")) && expr->count == 1) {
    query->kind = QUERY_BOUND;
    return check_term(&scope, expr->operands[0], TYPE_REAL, error);
  }
  if (!check_ctl(&scope, expr, error))
    return false;
  if (count_nodes(expr, has_window) == 0) {
    query->kind = is_ef_or_ag(expr) && expr_is_flat(expr) ? QUERY_REACH
                  : is_linear(expr)                       ? QUERY_LINEAR
                                                          : QUERY_BRANCHING;
    return true;
  }
  if (is_connective(expr) && model_initial_count(model) == 1)
    return query_classify(&(Query){.expr = expr->operands[0]}, model, request, arena, error) &&
           (expr->count == 1 ||
            query_classify(&(Query){.expr = expr->operands[1]}, model, request, arena, error));
  return classify_deadline(query, &scope, error);
}
