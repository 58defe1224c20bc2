#include "arithmetic.h"

#include "core/memory.h"

#include <stdio.h>

static double round_half_up(double x) { return floor(x + 0.5); }

// Each rises with its argument.
static const struct {
  const char *name;
  double (*function)(double);
} rising[] = {{"floor", floor}, {"ceil", ceil}, {"round", round_half_up},
              {"sqrt", sqrt},   {"exp", exp},   {"log", log}};

static double (*rising_function(const Expr *expr))(double) {
  for (size_t i = 0; i < LENGTH(rising); i++)
    if (expr_is_call(expr, rising[i].name) && expr->count == 1)
      return rising[i].function;
  return NULL;
}

bool arithmetic_supports(const Expr *expr) {
  if (expr->kind != EXPR_CALL)
    return expr->kind >= EXPR_NEGATE && expr->kind <= EXPR_CHOICE && expr->kind != EXPR_QUOTIENT &&
           expr->kind != EXPR_REMAINDER;
  return expr_is_call(expr, "min") || expr_is_call(expr, "max") || rising_function(expr) ||
         (expr_is_call(expr, "abs") && expr->count == 1) ||
         ((expr_is_call(expr, "pow") || expr_is_call(expr, "log")) && expr->count == 2);
}

Bounds arithmetic_pad(Bounds bounds, double relative) {
  if (bounds.lo == bounds.hi)
    return bounds;
  return (Bounds){bounds.lo - fabs(bounds.lo) * relative, bounds.hi + fabs(bounds.hi) * relative};
}

static Bounds verdict(bool surely, bool possibly) { return (Bounds){surely, possibly}; }
static Bounds negation(Bounds truth) { return (Bounds){1 - truth.hi, 1 - truth.lo}; }

Bounds arithmetic_truth(Bounds number) {
  return verdict(number.lo > 0 || number.hi < 0, number.lo != 0 || number.hi != 0);
}

Bounds arithmetic_compare(ExprKind comparison, Bounds a, Bounds b) {
  const Bounds equal = verdict(a.lo == b.hi && a.hi == b.lo, a.lo <= b.hi && b.lo <= a.hi);
  switch (comparison) {
  case EXPR_LESS:
    return verdict(a.hi < b.lo, a.lo < b.hi);
  case EXPR_AT_MOST:
    return verdict(a.hi <= b.lo, a.lo <= b.hi);
  case EXPR_GREATER:
    return verdict(a.lo > b.hi, a.hi > b.lo);
  case EXPR_AT_LEAST:
    return verdict(a.lo >= b.hi, a.hi >= b.lo);
  case EXPR_UNEQUAL:
    return negation(equal);
  default:
    return equal;
  }
}

static double add(double a, double b) { return a + b; }
static double subtract(double a, double b) { return a - b; }
static double multiply(double a, double b) { return a * b; }
static double divide(double a, double b) { return a / b; }

// For a function that is monotone in each argument.
static Bounds corners(double (*function)(double, double), Bounds a, Bounds b) {
  const double values[] = {function(a.lo, b.lo), function(a.lo, b.hi), function(a.hi, b.lo),
                           function(a.hi, b.hi)};
  Bounds range = {INFINITY, -INFINITY};
  for (size_t i = 0; i < LENGTH(values); i++) {
    if (isnan(values[i]))
      return BOUNDS_UNKNOWN;
    range = bounds_hull(range, bounds_exactly(values[i]));
  }
  const bool exact = (a.lo == a.hi && b.lo == b.hi) || isinf(range.lo) || range.hi == 0;
  if (range.lo == range.hi && !exact)
    range.hi = nextafter(range.hi, INFINITY);
  return arithmetic_pad(range, 2 * DBL_EPSILON);
}

static Bounds quotient(Bounds a, Bounds b) {
  return b.lo < 0 && b.hi >= 0 ? BOUNDS_UNKNOWN : corners(divide, a, b);
}

static Bounds power(Bounds a, Bounds b) {
  const bool monotone = a.lo >= 0 || (a.hi < 0 && b.lo == b.hi);
  return monotone ? corners(pow, a, b) : BOUNDS_UNKNOWN;
}

static Bounds rise(double (*function)(double), Bounds a) {
  const Bounds range = {function(a.lo), function(a.hi)};
  return range.lo <= range.hi ? arithmetic_pad(range, 2 * DBL_EPSILON) : BOUNDS_UNKNOWN;
}

static Bounds least(Bounds a, Bounds b) { return (Bounds){lesser(a.lo, b.lo), lesser(a.hi, b.hi)}; }
static Bounds most(Bounds a, Bounds b) {
  return (Bounds){greater(a.lo, b.lo), greater(a.hi, b.hi)};
}

static Bounds call(const Expr *expr, const Bounds *operands) {
  Bounds value = operands[0];
  if (rising_function(expr))
    return rise(rising_function(expr), value);
  if (expr_is_call(expr, "abs"))
    return most(most(value, (Bounds){-value.hi, -value.lo}), bounds_exactly(0));
  if (expr_is_call(expr, "pow"))
    return power(value, operands[1]);
  if (expr_is_call(expr, "log"))
    return quotient(rise(log, value), rise(log, operands[1]));
  for (size_t i = 1; i < expr->count; i++)
    value = (expr_is_call(expr, "min") ? least : most)(value, operands[i]);
  return value;
}

Bounds arithmetic_apply(const Expr *expr, const Bounds *operands, double padding) {
  const Bounds a = operands[0], b = operands[expr->count - 1];
  const Bounds left = arithmetic_truth(a), right = arithmetic_truth(b);
  switch (expr->kind) {
  case EXPR_CALL:
    return call(expr, operands);
  case EXPR_NEGATE:
    return (Bounds){-a.hi, -a.lo};
  case EXPR_ADD:
    return corners(add, a, b);
  case EXPR_SUBTRACT:
    return corners(subtract, a, b);
  case EXPR_MULTIPLY:
    return corners(multiply, a, b);
  case EXPR_DIVIDE:
    return quotient(a, b);
  case EXPR_POWER:
    return power(a, b);
  case EXPR_NOT:
    return negation(left);
  case EXPR_AND:
    return least(left, right);
  case EXPR_OR:
    return most(left, right);
  case EXPR_IMPLIES:
    return most(negation(left), right);
  case EXPR_IFF:
    return arithmetic_compare(EXPR_EQUAL, left, right);
  case EXPR_CHOICE:
    return left.lo == 1 ? operands[1] : left.hi == 0 ? b : bounds_hull(operands[1], b);
  default:
    return arithmetic_compare(expr->kind, arithmetic_pad(a, padding), arithmetic_pad(b, padding));
  }
}

double arithmetic_representative(Bounds bounds) {
  const double middle = bounds.lo / 2 + bounds.hi / 2, leeway = (bounds.hi - bounds.lo) / 4;
  if (bounds.lo == bounds.hi || (bounds.lo <= 0 && bounds.hi >= 0))
    return bounds.lo == bounds.hi ? bounds.lo : 0;
  for (int digits = 0; digits < DBL_DIG; digits++) {
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits, middle);
    const double rounded = strtod(text, NULL);
    if (fabs(rounded - middle) <= leeway)
      return rounded;
  }
  return middle;
}
