// Some of the rows, each a hit or not, and counts of them by one input's bins or two inputs'.
#ifndef ROY_STATS_WHY_SUBSET_H
#define ROY_STATS_WHY_SUBSET_H

#include "features.h"

typedef struct {
  double hits, rows;
} Cell;

static inline Cell cell_sum(Cell a, Cell b) { return (Cell){a.hits + b.hits, a.rows + b.rows}; }
static inline Cell cell_less(Cell a, Cell b) { return (Cell){a.hits - b.hits, a.rows - b.rows}; }

// The nats needed to say which of its rows are the hits.
double cell_entropy(Cell cell);

// Fills `order` with the cells' numbers, by falling rate of hits.
void cells_by_rate(const Cell *cells, size_t count, uint8_t *order);

// Borrows the features.
typedef struct {
  const Features *features;
  size_t count;
  size_t *rows;
  uint8_t *hits;
  uint8_t *bins; // `count` for each feature in turn
  Cell all;
} Subset;

// Takes the rows whose outcome is known. A hit has the outcome `hit`.
Subset subset_of(const Features *features, const uint8_t *outcomes, Outcome hit);
void subset_free(Subset *subset);

static inline const uint8_t *subset_bins(const Subset *subset, size_t feature) {
  return subset->bins + feature * subset->count;
}

typedef struct {
  size_t features[2];
  Cell all;
  Cell cells[MAX_COARSE][MAX_COARSE]; // by coarse bin
} PairTable;

// Visits every pair of inputs. When there are too many it takes only pairs with an input of high
// `merit`, and when there are also many rows, only some of those.
void subset_visit_pairs(const Subset *subset, const double *merit,
                        void (*visit)(void *context, const PairTable *table), void *context);

#endif
