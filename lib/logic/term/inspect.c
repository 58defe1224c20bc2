// Questions about a term beyond its value.
#include "logic/term.h"

#include <math.h>

static double endless_margin(bool holds) { return holds ? INFINITY : -INFINITY; }

static double comparison_margin(const Term *term, Valuation *valuation) {
  const Term *const left = &term->operands[0], *const right = &term->operands[1];
  if (left->type == TYPE_BOOLEAN && right->type == TYPE_BOOLEAN) {
    const double a = term_margin(left, valuation), b = term_margin(right, valuation);
    const double same = fmax(fmin(a, b), fmin(-a, -b));
    return term->kind == TERM_EQUAL ? same : -same;
  }
  const double a = term_number(left, valuation), b = term_number(right, valuation);
  const double gap = a == b ? 0 : b - a;
  if (isnan(gap))
    return -INFINITY;
  return term->kind == TERM_EQUAL ? -fabs(gap) : term->kind == TERM_UNEQUAL ? fabs(gap) : gap;
}

double term_margin(const Term *term, Valuation *valuation) {
  if (term->kind >= TERM_EQUAL && term->kind <= TERM_AT_MOST)
    return comparison_margin(term, valuation);
  if (term->kind == TERM_NOT)
    return -term_margin(&term->operands[0], valuation);
  if (term->kind == TERM_CHOICE) {
    const double condition = term_margin(&term->operands[0], valuation);
    return fmax(fmin(condition, term_margin(&term->operands[1], valuation)),
                fmin(-condition, term_margin(&term->operands[2], valuation)));
  }
  if (term->kind != TERM_AND && term->kind != TERM_OR)
    return endless_margin(term_holds(term, valuation));
  double margin = endless_margin(term->kind == TERM_AND);
  for (size_t i = 0; i < term->count; i++) {
    const double operand = term_margin(&term->operands[i], valuation);
    margin = (operand < margin) == (term->kind == TERM_AND) ? operand : margin;
  }
  return margin;
}

void term_variables(const Term *term, void (*visit)(void *context, bool real, size_t slot),
                    void *context) {
  if (term->kind == TERM_INTEGER || term->kind == TERM_WITHIN || term->kind == TERM_REAL)
    visit(context, term->kind == TERM_REAL, term->slot);
  for (size_t i = 0; term->kind == TERM_ELEMENT && i < term->length; i++)
    visit(context, term->type == TYPE_REAL, term->slot + i);
  for (size_t i = 0; i < term->count; i++)
    term_variables(&term->operands[i], visit, context);
}

const char *type_name(Type type) {
  return type == TYPE_BOOLEAN   ? "a condition"
         : type == TYPE_INTEGER ? "an integer"
                                : "a real number";
}
