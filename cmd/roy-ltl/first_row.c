#include "roy-ltl/first_row.h"

// What every trace gives at its first row.
typedef struct {
  bool known, truth;
  unsigned rows;         // that the cause needs before it
  const Expr *cause;     // which looks back
  const Expr *enclosing; // the G or F that the cause decides
} Forced;

// How many of the first rows have no value for this number.
static unsigned rows_without_value(const Expr *expr) {
  const bool differs = expr_is_call(expr, "diff");
  const bool is_running = expr->kind == EXPR_CALL && expr->count == 1 &&
                          (expr_is_call(expr, "sum") || expr_is_call(expr, "count"));
  if (is_running || expr_is_call(expr, "covered") || expr->kind >= EXPR_EQUAL)
    return 0;
  unsigned rows = 0;
  for (size_t i = 0; i < expr->count; i++) {
    const unsigned operand = rows_without_value(expr->operands[i]);
    rows = operand > rows ? operand : rows;
  }
  return rows + differs;
}

static Forced negated(Forced forced) {
  forced.truth = !forced.truth;
  return forced;
}

static Forced both(Forced a, Forced b) {
  const bool a_fails = a.known && !a.truth, b_fails = b.known && !b.truth;
  if (a_fails && b_fails)
    return !a.enclosing == !b.enclosing ? (a.rows >= b.rows ? a : b) : a.enclosing ? a : b;
  if (a_fails || b_fails)
    return a_fails ? a : b;
  return a.known && b.known ? (a.enclosing ? a : b) : (Forced){0};
}

// Not inlined, or each level of a deep formula would carry its Error on the stack.
__attribute__((noinline)) static bool window_has_own_row(const Scope *scope, const Bound *bound) {
  double low = 0;
  Error ignored;
  return bound->kind != BOUND_ABSOLUTE && !bound->low_open && !bound->high_open &&
         (!bound->low || term_compile_constant(scope, bound->low, TYPE_REAL, &low, &ignored)) &&
         low == 0;
}

static Forced force_comparison(const Expr *expr) {
  const unsigned left = rows_without_value(expr->operands[0]);
  const unsigned right = rows_without_value(expr->operands[1]);
  return (Forced){left || right, false, left > right ? left : right, expr};
}

static Forced force(const Scope *scope, const Expr *expr) {
  if (expr_is_comparison(expr))
    return force_comparison(expr);
  if (expr->kind == EXPR_PREVIOUS)
    return (Forced){true, false, 1, expr};
  if (expr->kind == EXPR_NOT)
    return negated(force(scope, expr->operands[0]));
  if (expr->kind == EXPR_AND || expr->kind == EXPR_OR || expr->kind == EXPR_IMPLIES) {
    const Forced a = force(scope, expr->operands[0]), b = force(scope, expr->operands[1]);
    if (expr->kind == EXPR_AND)
      return both(a, b);
    return negated(both(expr->kind == EXPR_OR ? negated(a) : a, negated(b)));
  }
  if ((expr->kind != EXPR_ALWAYS && expr->kind != EXPR_EVENTUALLY) ||
      !window_has_own_row(scope, &expr->bound))
    return (Forced){0};
  Forced forced = force(scope, expr->operands[0]);
  forced.known &= forced.truth == (expr->kind == EXPR_EVENTUALLY);
  forced.enclosing = expr;
  return forced;
}

static void suggest(const Forced *forced, Error *error) {
  const Expr *const outer = forced->enclosing, *const body = outer->operands[0];
  const Expr *const high = outer->bound.high;
  const bool always = outer->kind == EXPR_ALWAYS;
  error_append(error, "; write %c", always ? 'G' : 'F');
  if (high && outer->bound.kind == BOUND_TIME)
    error_append(error, "[0,%.*s](O#[%u,inf](true) %s (%.*s))", EXPR_ARGS(high), forced->rows,
                 always ? "->" : "&&", EXPR_ARGS(body));
  else if (high)
    error_append(error, "#[%u,%.*s](%.*s)", forced->rows, EXPR_ARGS(high), EXPR_ARGS(body));
  else
    error_append(error, "#[%u,inf](%.*s)", forced->rows, EXPR_ARGS(body));
}

bool first_row_check(const Scope *scope, const Expr *formula, Error *error) {
  const Forced forced = force(scope, formula);
  if (!forced.known || forced.truth || !forced.enclosing)
    return true;
  error_set(error,
            "no trace can satisfy this: %.*s is false on the first row, which has no row "
            "before it",
            EXPR_ARGS(forced.cause));
  suggest(&forced, error);
  expr_locate(formula, error);
  return false;
}
