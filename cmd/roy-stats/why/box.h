// The search for a box, a few conditions on binned inputs, in which the hits concentrate.
#ifndef ROY_STATS_WHY_BOX_H
#define ROY_STATS_WHY_BOX_H

#include "subset.h"

enum { MAX_CONDITIONS = 4 };

// Either a stretch of number bins or a set of levels.
typedef struct {
  size_t feature;
  bool on_levels;
  size_t first, last; // of a stretch
  bool admits[MAX_BINS];
} Condition;

Condition condition_stretch(size_t feature, size_t first, size_t last);

typedef struct {
  Condition conditions[MAX_CONDITIONS];
  size_t count;
} Box;

// The log likelihood ratio for a higher rate of hits inside than in the rest of `all`.
double concentration(Cell inside, Cell all);

// It has no condition if no box is worth its description.
Box box_search(const Subset *subset);

#endif
