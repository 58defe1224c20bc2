#include "subset.h"

#include <math.h>

enum { MAX_PAIRS = 5000, MAX_PAIR_WORK = 1 << 30 };

double cell_entropy(Cell cell) {
  const double misses = cell.rows - cell.hits;
  if (cell.hits <= 0 || misses <= 0)
    return 0;
  return cell.hits * log(cell.rows / cell.hits) + misses * log(cell.rows / misses);
}

static double rate_of(Cell cell) { return cell.rows > 0 ? cell.hits / cell.rows : -1; }

void cells_by_rate(const Cell *cells, size_t count, uint8_t *order) {
  for (size_t i = 0; i < count; i++) {
    size_t place = i;
    for (; place > 0 && rate_of(cells[order[place - 1]]) < rate_of(cells[i]); place--)
      order[place] = order[place - 1];
    order[place] = (uint8_t)i;
  }
}

Subset subset_of(const Features *features, const uint8_t *outcomes, Outcome hit) {
  Subset subset = {.features = features,
                   .rows = allocate(features->rows, sizeof(size_t)),
                   .hits = allocate(features->rows, 1)};
  for (size_t row = 0; row < features->rows; row++) {
    if (outcomes[row] == OUTCOME_UNKNOWN)
      continue;
    subset.rows[subset.count] = row;
    subset.hits[subset.count++] = outcomes[row] == hit;
    subset.all = cell_sum(subset.all, (Cell){outcomes[row] == hit, 1});
  }
  subset.bins = allocate(features->varying.count, subset.count);
  for (size_t feature = 0; feature < features->varying.count; feature++) {
    const uint8_t *const from = features->varying.items[feature].bins;
    for (size_t i = 0; i < subset.count; i++)
      subset.bins[feature * subset.count + i] = from[subset.rows[i]];
  }
  return subset;
}

void subset_free(Subset *subset) {
  free(subset->rows);
  free(subset->hits);
  free(subset->bins);
}

static void count_pair(const Subset *subset, size_t step, uint64_t *counts, PairTable *table) {
  const Feature *const a = &subset->features->varying.items[table->features[0]];
  const Feature *const b = &subset->features->varying.items[table->features[1]];
  const uint8_t *const a_bins = subset_bins(subset, table->features[0]);
  const uint8_t *const b_bins = subset_bins(subset, table->features[1]);
  const size_t width = b->coarse_count, count = subset->count;
  memset(counts, 0, 2 * a->coarse_count * width * sizeof *counts);
  for (size_t i = 0; i < count; i += step)
    counts[2 * (a->coarse_of[a_bins[i]] * width + b->coarse_of[b_bins[i]]) + subset->hits[i]]++;
  table->all = (Cell){0, 0};
  for (size_t x = 0; x < a->coarse_count; x++)
    for (size_t y = 0; y < width; y++) {
      const uint64_t *const pair = &counts[2 * (x * width + y)];
      table->cells[x][y] = (Cell){(double)pair[1], (double)(pair[0] + pair[1])};
      table->all = cell_sum(table->all, table->cells[x][y]);
    }
}

// Marks the `wanted` inputs of highest merit. The caller frees the marks.
static bool *leaders_of(const double *merit, size_t count, size_t wanted) {
  bool *const leads = allocate(count, sizeof *leads);
  for (size_t i = 0; i < count; i++) {
    size_t rank = 0;
    for (size_t other = 0; other < count; other++)
      rank += merit[other] > merit[i] || (merit[other] == merit[i] && other < i);
    leads[i] = rank < wanted;
  }
  return leads;
}

void subset_visit_pairs(const Subset *subset, const double *merit,
                        void (*visit)(void *context, const PairTable *table), void *context) {
  const size_t count = subset->features->varying.count;
  if (count < 2)
    return;
  const size_t all_pairs = count * (count - 1) / 2;
  const bool few = all_pairs <= MAX_PAIRS;
  bool *const leads = leaders_of(merit, count, few ? count : MAX_PAIRS / count);
  const size_t step = 1 + (few ? all_pairs : MAX_PAIRS) * subset->count / MAX_PAIR_WORK;
  PairTable *const table = allocate(1, sizeof *table);
  uint64_t *const counts = allocate(2 * MAX_COARSE * MAX_COARSE, sizeof *counts);
  for (size_t a = 0; a < count; a++)
    for (size_t b = a + 1; b < count; b++) {
      if (!leads[a] && !leads[b])
        continue;
      table->features[0] = a;
      table->features[1] = b;
      count_pair(subset, step, counts, table);
      visit(context, table);
    }
  free(counts);
  free(table);
  free(leads);
}
