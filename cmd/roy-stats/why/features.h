// The inputs that vary, each cut into bins: first its numbers in order, then a bin for each level.
#ifndef ROY_STATS_WHY_FEATURES_H
#define ROY_STATS_WHY_FEATURES_H

#include "table.h"

enum { MAX_BINS = 256, COARSE_BINS = 16, MAX_COARSE = COARSE_BINS + MAX_LEVELS };

typedef struct {
  Span name;
  const Column *column;
  size_t number_bins, bin_count;
  double cuts[MAX_BINS]; // bin i ends with cuts[i]
  uint8_t *bins;         // of each row

  // Wider bins, for looking at two inputs together.
  size_t coarse_numbers, coarse_count;
  uint8_t coarse_of[MAX_BINS];
} Feature;

// Borrows the table.
typedef struct {
  ARRAY(Feature) varying;
  ARRAY(Span) constants, left_out; // the latter have too many levels
  size_t rows;
} Features;

Features features_of(const Table *table);
void features_free(Features *features);

static inline size_t feature_levels(const Feature *feature) {
  return feature->bin_count - feature->number_bins;
}

#endif
