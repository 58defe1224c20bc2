#include "arithmetic.h"

#include "core/memory.h"

#include <stdio.h>

static double round_half_up(double x) { return floor(x + 0.5); }

// A function that rises with its argument.
typedef struct {
  const char *name;
  double (*function)(double);
  bool is_exact;
} Rising;

static const Rising rising[] = {{"log", log},         {"sqrt", sqrt},
                                {"exp", exp},         {"floor", floor, true},
                                {"ceil", ceil, true}, {"round", round_half_up, true}};
static const Rising *const logarithm = &rising[0];

static const Rising *rising_function(const Expr *expr) {
  for (size_t i = 0; i < LENGTH(rising); i++)
    if (expr_is_call(expr, rising[i].name) && expr->count == 1)
      return &rising[i];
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

// Bounds on what was rounded to this result. The sign is right even where it underflowed.
static Bounds rounded(double result, bool is_exact) {
  if (is_exact)
    return bounds_exactly(result);
  const double inner = nextafter(result, 0), outer = nextafter(result, copysign(INFINITY, result));
  return signbit(result) ? (Bounds){outer, inner} : (Bounds){inner, outer};
}

static bool is_extreme(double x) { return x == 0 || isinf(x); }
static bool is_whole(double x) { return x == floor(x) && fabs(x) < 0x1p53; }

static Bounds add(double a, double b) {
  const double sum = a + b;
  return rounded(sum, isinf(a) || isinf(b) || (sum - a == b && sum - b == a));
}

static Bounds multiply(double a, double b) {
  const double product = a * b;
  return rounded(product, is_extreme(a) || is_extreme(b) ||
                              (fabs(product) > BOUNDS_TINY && fma(a, b, -product) == 0));
}

static Bounds divide(double a, double b) {
  const double ratio = a / b;
  return rounded(ratio, is_extreme(a) || is_extreme(b) ||
                            (fabs(a) > BOUNDS_TINY && fma(ratio, b, -a) == 0));
}

static Bounds raise_to(double a, double b) {
  const double result = pow(a, b);
  return rounded(result, is_extreme(a) || is_extreme(b) || a == 1 ||
                             (is_whole(a) && is_whole(b) && b > 0 && is_whole(result)));
}

// For a function that is monotone in each argument.
static Bounds corners(Bounds (*function)(double, double), Bounds a, Bounds b) {
  const Bounds values[] = {function(a.lo, b.lo), function(a.lo, b.hi), function(a.hi, b.lo),
                           function(a.hi, b.hi)};
  Bounds range = {INFINITY, -INFINITY};
  for (size_t i = 0; i < LENGTH(values); i++) {
    if (isnan(values[i].lo))
      return BOUNDS_UNKNOWN;
    range = bounds_hull(range, values[i]);
  }
  return range;
}

static Bounds negative(Bounds a) { return (Bounds){0 - a.hi, 0 - a.lo}; }

Bounds arithmetic_sum(Bounds a, Bounds b) {
  const Bounds sum = {add(a.lo, b.lo).lo, add(a.hi, b.hi).hi};
  return sum.lo <= sum.hi ? sum : BOUNDS_UNKNOWN;
}

Bounds arithmetic_quotient(Bounds a, Bounds b) {
  return b.lo < 0 && b.hi >= 0 ? BOUNDS_UNKNOWN : corners(divide, a, b);
}

static Bounds power(Bounds a, Bounds b) {
  const bool monotone = a.lo >= 0 || (a.hi < 0 && b.lo == b.hi);
  return monotone ? corners(raise_to, a, b) : BOUNDS_UNKNOWN;
}

static Bounds rise_at(const Rising *rule, double x) {
  const double result = rule->function(x);
  return rounded(result, rule->is_exact || is_extreme(x) || (x == 1 && is_whole(result)));
}

static Bounds rise(const Rising *function, Bounds a) {
  const Bounds range = {rise_at(function, a.lo).lo, rise_at(function, a.hi).hi};
  return range.lo <= range.hi ? range : BOUNDS_UNKNOWN;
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
    return most(most(value, negative(value)), bounds_exactly(0));
  if (expr_is_call(expr, "pow"))
    return power(value, operands[1]);
  if (expr_is_call(expr, "log"))
    return arithmetic_quotient(rise(logarithm, value), rise(logarithm, operands[1]));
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
    return negative(a);
  case EXPR_ADD:
    return arithmetic_sum(a, b);
  case EXPR_SUBTRACT:
    return arithmetic_sum(a, negative(b));
  case EXPR_MULTIPLY:
    return corners(multiply, a, b);
  case EXPR_DIVIDE:
    return arithmetic_quotient(a, b);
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
