#include "importance.h"

#include "subset.h"

#include <math.h>

// The nats saved by the best split of the cells into stretches. The first `ordered` cells keep
// their order; the rest are levels, which may be grouped in any way at a higher price.
static double best_split_gain(const Cell *cells, size_t ordered, size_t count) {
  uint8_t order[MAX_BINS];
  cells_by_rate(cells + ordered, count - ordered, order);
  Cell sums[MAX_BINS + 1] = {{0, 0}};
  size_t filled = 0, levels = 0;
  for (size_t i = 0; i < count; i++) {
    const Cell cell = cells[i < ordered ? i : ordered + order[i - ordered]];
    if (cell.rows <= 0)
      continue;
    sums[filled + 1] = cell_sum(sums[filled], cell);
    filled++;
    levels += i >= ordered;
  }
  const double whole = cell_entropy(sums[filled]);
  if (whole <= 0)
    return 0;
  const double price =
      1 + log((double)filled) + log(sums[filled].rows) / 2 + (double)levels * M_LN2;
  double least[MAX_BINS + 1] = {-price};
  for (size_t end = 1; end <= filled; end++) {
    least[end] = INFINITY;
    for (size_t start = 0; start < end; start++)
      if (least[start] + price < least[end])
        least[end] = fmin(least[end],
                          least[start] + price + cell_entropy(cell_less(sums[end], sums[start])));
  }
  return fmax(0, whole - least[filled]);
}

static double gain_alone(const Subset *subset, size_t index) {
  const Feature *const feature = &subset->features->varying.items[index];
  const uint8_t *const bins = subset_bins(subset, index);
  Cell cells[MAX_BINS] = {{0, 0}};
  for (size_t i = 0; i < subset->count; i++)
    cells[bins[i]] = cell_sum(cells[bins[i]], (Cell){subset->hits[i], 1});
  return best_split_gain(cells, feature->number_bins, feature->bin_count);
}

typedef struct {
  const Features *features;
  double *importance;
} Survey;

// What the input on one `axis` saves within slices of the other, each of `thickness` coarse bins.
static double gain_in_slices(const Features *features, const PairTable *table, size_t axis,
                             size_t thickness) {
  const Feature *const own = &features->varying.items[table->features[axis]];
  const Feature *const other = &features->varying.items[table->features[1 - axis]];
  double gain = 0;
  for (size_t start = 0, end = 0; start < other->coarse_count; start = end) {
    Cell cells[MAX_COARSE] = {{0, 0}};
    do {
      for (size_t bin = 0; bin < own->coarse_count; bin++)
        cells[bin] = cell_sum(cells[bin], axis ? table->cells[end][bin] : table->cells[bin][end]);
      end++;
    } while (end < other->coarse_numbers && end - start < thickness);
    gain += best_split_gain(cells, own->coarse_numbers, own->coarse_count);
  }
  return gain;
}

static void weigh_pair(void *context, const PairTable *table) {
  const Survey *const survey = context;
  const double entropy = cell_entropy(table->all);
  const double price_of_partner = 2 + log((double)survey->features->varying.count);
  for (size_t axis = 0; axis < 2 && entropy > 0; axis++)
    for (size_t thickness = 1; thickness < COARSE_BINS; thickness *= 2) {
      const double gain = gain_in_slices(survey->features, table, axis, thickness);
      double *const importance = &survey->importance[table->features[axis]];
      *importance = fmax(*importance, (gain - price_of_partner) / entropy);
    }
}

void importance_measure(const Features *features, const uint8_t *outcomes, double *importance) {
  Subset subset = subset_of(features, outcomes, OUTCOME_YES);
  const double entropy = cell_entropy(subset.all);
  for (size_t i = 0; i < features->varying.count; i++)
    importance[i] = entropy > 0 ? gain_alone(&subset, i) / entropy : 0;
  Survey survey = {features, importance};
  if (entropy > 0)
    subset_visit_pairs(&subset, importance, weigh_pair, &survey);
  subset_free(&subset);
}
