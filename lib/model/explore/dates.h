// Concrete dates for the steps of a symbolic path: the earliest that meet a set of difference
// constraints. Date 0 is 0, and dates never decrease. Starts as {0}; release with free(items).
#ifndef ROY_MODEL_EXPLORE_DATES_H
#define ROY_MODEL_EXPLORE_DATES_H

#include "core/error.h"
#include "core/memory.h"

// date[step] - date[minus] <= bound, or < if strict.
typedef struct {
  size_t step, minus;
  int64_t bound;
  bool strict;
} DateConstraint;

typedef ARRAY(DateConstraint) DateConstraints;

// A strict bound is kept by a power of two, so that the dates are exact. Appends constraints.
bool dates_solve(DateConstraints *constraints, size_t count, double *dates, Error *error);

#endif
