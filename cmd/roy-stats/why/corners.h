// Where the search for a box starts: the corners of pairs of inputs that hold the most hits.
#ifndef ROY_STATS_WHY_CORNERS_H
#define ROY_STATS_WHY_CORNERS_H

#include "box.h"

enum { CORNER_COUNT = 4 };

typedef struct {
  const Features *features;
  Box boxes[CORNER_COUNT]; // some may be empty
  double scores[CORNER_COUNT];
} Corners;

// `merit` is as for subset_visit_pairs.
Corners corners_find(const Subset *subset, const double *merit);

#endif
