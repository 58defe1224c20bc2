#include "model/clock_terms.h"

#include <math.h>

static void note_clock(void *found, bool real, size_t slot) {
  (void)slot;
  *(bool *)found |= real;
}

bool term_reads_clock(const Term *term) {
  bool found = false;
  term_variables(term, note_clock, &found);
  return found;
}

static bool fill(const Term **place, const Term *term) {
  const bool empty = *place == NULL;
  *place = term;
  return empty;
}

static bool gather(const Term *term, bool positive, ClockComparison *found) {
  if (!term_reads_clock(term)) {
    found->negated = positive;
    return fill(&found->bound, term);
  }
  if (term->kind == TERM_REAL ||
      (term->kind == TERM_ELEMENT && !term_reads_clock(&term->operands[0])))
    return fill(positive ? &found->clock : &found->minus, term);
  if (term->kind != TERM_ADD && term->kind != TERM_SUBTRACT)
    return false;
  for (size_t i = 0; i < term->count; i++)
    if (!gather(&term->operands[i], positive != (term->kind == TERM_SUBTRACT && i > 0), found))
      return false;
  return true;
}

bool clock_comparison(const Term *left, const Term *right, ClockComparison *found) {
  *found = (ClockComparison){0};
  return gather(left, true, found) && gather(right, false, found);
}

static const Range ANY_INTEGER = {INT32_MIN, INT32_MAX};

static Range hull(Range a, Range b) { return (Range){fmin(a.low, b.low), fmax(a.high, b.high)}; }
static double magnitude(Range a) { return fmax(fabs(a.low), fabs(a.high)); }

static Range scaled(Range a, double factor) {
  return factor < 0 ? (Range){a.high * factor, a.low * factor}
                    : (Range){a.low * factor, a.high * factor};
}

static Range combine(TermKind kind, Range a, Range b) {
  switch (kind) {
  case TERM_ADD:
    return (Range){a.low + b.low, a.high + b.high};
  case TERM_SUBTRACT:
    return (Range){a.low - b.high, a.high - b.low};
  case TERM_MULTIPLY:
    return hull(scaled(a, b.low), scaled(a, b.high));
  case TERM_QUOTIENT:
    return (Range){-magnitude(a), magnitude(a)};
  case TERM_REMAINDER:
  case TERM_MODULO:
    return (Range){-magnitude(b), magnitude(b)};
  case TERM_MIN:
  case TERM_MAX:
    return hull(a, b);
  default:
    return ANY_INTEGER;
  }
}

Range term_range(const Context *context, const Term *term) {
  if (term->kind == TERM_CONSTANT)
    return (Range){term->number, term->number};
  if (term->type == TYPE_BOOLEAN)
    return (Range){0, 1};
  if (term->kind == TERM_INTEGER || term->kind == TERM_ELEMENT) {
    const Variable *const variable = &context->variables.items[term->slot];
    return variable->hidden ? ANY_INTEGER : (Range){(double)variable->low, (double)variable->high};
  }
  if (term->kind == TERM_NEGATE)
    return range_negated(term_range(context, &term->operands[0]));
  if (term->kind == TERM_CHOICE)
    return hull(term_range(context, &term->operands[1]), term_range(context, &term->operands[2]));
  if (term->count < 2)
    return ANY_INTEGER;
  Range range = term_range(context, &term->operands[0]);
  for (size_t i = 1; i < term->count; i++) {
    range = combine(term->kind, range, term_range(context, &term->operands[i]));
    range = (Range){fmax(range.low, INT32_MIN), fmin(range.high, INT32_MAX)};
  }
  return range;
}
