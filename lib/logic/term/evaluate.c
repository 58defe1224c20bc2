// Three evaluators, one for each type, so that integers never pass through a double.
#include "logic/term.h"

#include <math.h>

__attribute__((cold)) static int64_t fail(const Term *term, Valuation *valuation, TermFault fault) {
  if (!valuation->faulty) {
    valuation->faulty = term;
    valuation->fault = fault;
  }
  return 0;
}

size_t term_slot(const Term *term, Valuation *valuation) {
  if (term->kind != TERM_ELEMENT)
    return term->slot;
  const int64_t index = term_integer(&term->operands[0], valuation);
  const bool valid = index >= 0 && index < term->length;
  return term->slot + (size_t)(valid ? index : fail(term, valuation, FAULT_INDEX));
}

static double call(const Term *term, Valuation *valuation) {
  return term->callback.call(term->callback.context, term->slot, valuation);
}

static const Term *chosen(const Term *term, Valuation *valuation) {
  return &term->operands[term_holds(&term->operands[0], valuation) ? 1 : 2];
}

static inline bool compare(const Term *term, Valuation *valuation) {
  const Term *const left = &term->operands[0], *const right = &term->operands[1];
  bool less, equal, greater;
  if (left->type == TYPE_REAL || right->type == TYPE_REAL) {
    const double a = term_number(left, valuation), b = term_number(right, valuation);
    less = a<b, equal = a == b, greater = a> b;
  } else {
    const int64_t a = term_integer(left, valuation), b = term_integer(right, valuation);
    less = a<b, equal = a == b, greater = a> b;
  }
  return term->kind == TERM_LESS      ? less
         : term->kind == TERM_AT_MOST ? less | equal
         : term->kind == TERM_EQUAL   ? equal
                                      : less | greater;
}

bool term_evaluate_condition(const Term *term, Valuation *valuation) {
  switch (term->kind) {
  case TERM_AND:
    for (size_t i = 0; i < term->count; i++)
      if (!term_holds(&term->operands[i], valuation))
        return false;
    return true;
  case TERM_OR:
    for (size_t i = 0; i < term->count; i++)
      if (term_holds(&term->operands[i], valuation))
        return true;
    return false;
  case TERM_NOT:
    return !term_holds(&term->operands[0], valuation);
  case TERM_WITHIN:
    return term_within(term, valuation->integers);
  case TERM_EQUAL:
  case TERM_UNEQUAL:
  case TERM_LESS:
  case TERM_AT_MOST:
    return compare(term, valuation);
  case TERM_CONSTANT:
  case TERM_REAL:
    return term_number(term, valuation) != 0;
  case TERM_CALLBACK:
    return call(term, valuation) != 0;
  case TERM_CHOICE:
    return term_holds(chosen(term, valuation), valuation);
  default:
    return term->type == TYPE_BOOLEAN ? valuation->integers[term_slot(term, valuation)] != 0
                                      : term_number(term, valuation) != 0;
  }
}

static inline int64_t checked(const Term *term, Valuation *valuation, int64_t value,
                              bool overflowed) {
  return overflowed || value < term->low || value > term->high
             ? fail(term, valuation, FAULT_OVERFLOW)
             : value;
}

static int64_t integer_sum(const Term *term, Valuation *valuation) {
  int64_t sum = 0;
  bool overflowed = false;
  for (size_t i = 0; i < term->count; i++)
    overflowed |= __builtin_add_overflow(sum, term_integer(&term->operands[i], valuation), &sum);
  return checked(term, valuation, sum, overflowed);
}

static int64_t integer_extreme(const Term *term, Valuation *valuation) {
  int64_t best = term_integer(&term->operands[0], valuation);
  for (size_t i = 1; i < term->count; i++) {
    const int64_t value = term_integer(&term->operands[i], valuation);
    best = (value < best) == (term->kind == TERM_MIN) ? value : best;
  }
  return best;
}

static int64_t whole(const Term *term, Valuation *valuation, double value) {
  const bool fits = fabs(value) <= 0x1p53;
  return checked(term, valuation, fits ? (int64_t)value : 0, !fits);
}

static int64_t integer_division(const Term *term, Valuation *valuation, int64_t a, int64_t b) {
  if (b == 0)
    return fail(term, valuation, FAULT_DIVISOR);
  if (a == INT64_MIN || b == INT64_MIN)
    return fail(term, valuation, FAULT_OVERFLOW);
  if (term->kind == TERM_QUOTIENT)
    return checked(term, valuation, a / b, false);
  const int64_t remainder = a % b;
  return term->kind == TERM_MODULO && remainder < 0 ? remainder + (b < 0 ? -b : b) : remainder;
}

static int64_t integer_pair(const Term *term, Valuation *valuation) {
  const int64_t a = term_integer(&term->operands[0], valuation);
  const int64_t b = term_integer(&term->operands[1], valuation);
  int64_t result;
  bool overflowed;
  switch (term->kind) {
  case TERM_SUBTRACT:
    overflowed = __builtin_sub_overflow(a, b, &result);
    return checked(term, valuation, result, overflowed);
  case TERM_MULTIPLY:
    overflowed = __builtin_mul_overflow(a, b, &result);
    return checked(term, valuation, result, overflowed);
  case TERM_POWER:
    return b < 0 ? fail(term, valuation, FAULT_EXPONENT)
                 : whole(term, valuation, round(pow((double)a, (double)b)));
  default:
    return integer_division(term, valuation, a, b);
  }
}

int64_t term_evaluate_integer(const Term *term, Valuation *valuation) {
  if (term->type == TYPE_BOOLEAN)
    return term_holds(term, valuation);
  switch (term->kind) {
  case TERM_ADD:
    return integer_sum(term, valuation);
  case TERM_CONSTANT:
    return (int64_t)term->number;
  case TERM_INTEGER:
  case TERM_ELEMENT:
    return valuation->integers[term_slot(term, valuation)];
  case TERM_CALLBACK:
    return (int64_t)call(term, valuation);
  case TERM_NEGATE:
    return whole(term, valuation, -term_number(&term->operands[0], valuation));
  case TERM_FUNCTION:
    return whole(term, valuation, term->function(term_number(&term->operands[0], valuation)));
  case TERM_MIN:
  case TERM_MAX:
    return integer_extreme(term, valuation);
  case TERM_CHOICE:
    return term_integer(chosen(term, valuation), valuation);
  default:
    return integer_pair(term, valuation);
  }
}

// Unlike fmin and fmax, these keep a NaN.
static double real_pair(TermKind kind, double a, double b) {
  switch (kind) {
  case TERM_ADD:
    return a + b;
  case TERM_SUBTRACT:
    return a - b;
  case TERM_MULTIPLY:
    return a * b;
  case TERM_DIVIDE:
    return a / b;
  case TERM_QUOTIENT:
    return trunc(a / b);
  case TERM_REMAINDER:
    return fmod(a, b);
  case TERM_MODULO:
    return fmod(a, b) < 0 ? fmod(a, b) + fabs(b) : fmod(a, b);
  case TERM_MIN:
    return a < b || isnan(a) ? a : b;
  case TERM_MAX:
    return a > b || isnan(a) ? a : b;
  default:
    return isnan(a) || isnan(b) ? NAN : kind == TERM_POWER ? pow(a, b) : hypot(a, b);
  }
}

double term_evaluate_number(const Term *term, Valuation *valuation) {
  if (term->type != TYPE_REAL)
    return (double)term_integer(term, valuation);
  switch (term->kind) {
  case TERM_CONSTANT:
    return term->number;
  case TERM_REAL:
  case TERM_ELEMENT:
    return valuation->reals[term_slot(term, valuation)];
  case TERM_CALLBACK:
    return call(term, valuation);
  case TERM_NEGATE:
    return -term_number(&term->operands[0], valuation);
  case TERM_FUNCTION:
    return term->function(term_number(&term->operands[0], valuation));
  case TERM_CHOICE:
    return term_number(chosen(term, valuation), valuation);
  default: {
    double result = term_number(&term->operands[0], valuation);
    for (size_t i = 1; i < term->count; i++)
      result = real_pair(term->kind, result, term_number(&term->operands[i], valuation));
    return result;
  }
  }
}

bool valuation_check(Valuation *valuation, Error *error) {
  static const char *const messages[] = {[FAULT_OVERFLOW] = "integer overflow",
                                         [FAULT_DIVISOR] = "division by zero",
                                         [FAULT_EXPONENT] = "negative power of an integer",
                                         [FAULT_INDEX] = "index out of range"};
  if (!valuation->faulty)
    return true;
  const Expr *const source = valuation->faulty->source;
  valuation->faulty = NULL;
  return EXPR_FAIL(source, error, "%s in %.*s", messages[valuation->fault], EXPR_ARGS(source));
}
