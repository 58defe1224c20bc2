// The terms of a regression: an intercept, a slope for each input's numbers, and a term for each of
// its levels but the first in sorted order. Numbers are standardised, so that any scale works.
#ifndef ROY_STATS_WHY_DESIGN_H
#define ROY_STATS_WHY_DESIGN_H

#include "features.h"

typedef struct {
  size_t feature;
  unsigned level; // NO_LEVEL for a slope
  double centre, deviation;
} Term;

// Term 0 is the intercept, so elsewhere 0 stands for no term.
typedef struct {
  size_t slope, of_level[MAX_LEVELS];
  unsigned reference; // NO_LEVEL when the levels are compared with the input's numbers
} InputTerms;

// Borrows the features and the outcomes; only rows with a known outcome take part.
typedef struct {
  const Features *features;
  const uint8_t *outcomes;
  ARRAY(Term) terms;
  InputTerms *inputs;
} Design;

Design design_of(const Features *features, const uint8_t *outcomes);
void design_free(Design *design);

// Lists the row's terms that are not zero, in ascending order: at most one more than the inputs.
size_t design_row(const Design *design, size_t row, size_t *terms, double *values);

// Whether this input's value alone tells every outcome.
bool design_separates(const Design *design, size_t feature);

#endif
