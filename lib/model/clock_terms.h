// Recognises clock constraints among compiled terms, for guards and for queries.
#ifndef ROY_MODEL_CLOCK_TERMS_H
#define ROY_MODEL_CLOCK_TERMS_H

#include "logic/term.h"
#include "model/context.h"

// left - right = clock - minus - bound, with the bound negated if `negated`. NULL stands for 0.
typedef struct {
  const Term *clock, *minus, *bound;
  bool negated;
} ClockComparison;

bool term_reads_clock(const Term *term);

// False unless the sides are sums of a clock, another with the opposite sign, and one more term.
bool clock_comparison(const Term *left, const Term *right, ClockComparison *found);

typedef struct {
  double low, high;
} Range;

static inline Range range_negated(Range range) { return (Range){-range.high, -range.low}; }

// The values that a constant or an integer term may take, by the variables' declared ranges.
Range term_range(const Context *context, const Term *term);

#endif
