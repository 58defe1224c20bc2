#include "features.h"

#include "roy-stats/sort.h"

#include "core/random.h"

#include <math.h>

// Failures gather at the ends of a range, so the outermost bins are halved several times over.
enum { EVEN_BINS = 128, END_HALVINGS = 8, MAX_SAMPLED = 1 << 17 };

static bool is_constant(const Column *column) {
  if (column->numbers.count == 0 || column->levels.count > 0)
    return column->numbers.count == 0 && column->level_names.count == 1;
  for (size_t row = 1; row < column->rows; row++)
    if (column->numbers.items[row] != column->numbers.items[0])
      return false;
  return true;
}

// Fills `sample` with the column's numbers, or a random choice of them, in order.
static size_t sample_numbers(const Column *column, double *sample) {
  Random random = random_stream(0, 0, 0);
  const bool all = column->numbers.count <= MAX_SAMPLED;
  size_t count = 0;
  for (size_t i = 0; i < (all ? column->numbers.count : MAX_SAMPLED); i++) {
    const double number = column->numbers.items[all ? i : random_below(&random, column->rows)];
    if (!isnan(number))
      sample[count++] = number;
  }
  sort_numbers(sample, count);
  return count;
}

static void add_cut(Feature *feature, double cut, double greatest) {
  if (cut < greatest && (!feature->number_bins || cut > feature->cuts[feature->number_bins - 1]))
    feature->cuts[feature->number_bins++] = cut;
}

static void place_cuts(Feature *feature, const double *sample, size_t count) {
  size_t distinct = count > 0;
  for (size_t i = 1; i < count; i++)
    distinct += sample[i] != sample[i - 1];
  if (distinct <= EVEN_BINS) {
    for (size_t i = 0; i < count; i++)
      add_cut(feature, sample[i], sample[count - 1]);
  } else {
    const size_t last = count - 1, step = last / EVEN_BINS;
    for (unsigned halving = END_HALVINGS; halving > 0; halving--)
      add_cut(feature, sample[step >> halving], sample[last]);
    for (size_t i = 1; i < EVEN_BINS; i++)
      add_cut(feature, sample[last * i / EVEN_BINS], sample[last]);
    for (unsigned halving = 1; halving <= END_HALVINGS; halving++)
      add_cut(feature, sample[last - (step >> halving)], sample[last]);
  }
  for (size_t bin = feature->number_bins; bin < MAX_BINS; bin++)
    feature->cuts[bin] = INFINITY;
  feature->number_bins += feature->column->numbers.count > 0;
}

static size_t bin_of(const Feature *feature, size_t row) {
  const unsigned level = column_level(feature->column, row);
  if (level != NO_LEVEL)
    return feature->number_bins + level;
  const double number = feature->column->numbers.items[row];
  size_t bin = 0;
  for (size_t step = MAX_BINS / 2; step; step /= 2)
    bin += step * (feature->cuts[bin + step - 1] < number);
  return bin;
}

static void merge_bins(Feature *feature, const size_t *sizes) {
  size_t total = 0, passed = 0, previous = SIZE_MAX;
  for (size_t bin = 0; bin < feature->number_bins; bin++)
    total += sizes[bin];
  for (size_t bin = 0; bin < feature->number_bins; bin++) {
    const size_t middle = (passed + sizes[bin] / 2) * COARSE_BINS / (total + 1);
    const size_t place = feature->number_bins <= COARSE_BINS ? bin : middle;
    feature->coarse_numbers += place != previous;
    feature->coarse_of[bin] = (uint8_t)(feature->coarse_numbers - 1);
    previous = place;
    passed += sizes[bin];
  }
  feature->coarse_count = feature->coarse_numbers;
  for (size_t bin = feature->number_bins; bin < feature->bin_count; bin++)
    feature->coarse_of[bin] = (uint8_t)feature->coarse_count++;
}

static Feature feature_of(Span name, const Column *column, double *sample) {
  Feature feature = {.name = name, .column = column, .bins = allocate(column->rows, 1)};
  place_cuts(&feature, sample, sample_numbers(column, sample));
  feature.bin_count = feature.number_bins + column->level_names.count;
  size_t sizes[MAX_BINS] = {0};
  for (size_t row = 0; row < column->rows; row++) {
    feature.bins[row] = (uint8_t)bin_of(&feature, row);
    sizes[feature.bins[row]]++;
  }
  merge_bins(&feature, sizes);
  return feature;
}

Features features_of(const Table *table) {
  Features features = {.rows = table->rows};
  double *const sample = allocate(table->rows, sizeof *sample);
  for (size_t i = 0; i < table->columns.count; i++) {
    const Column *const column = &table->columns.items[i];
    const Span name = table->names.items[i];
    if (column->too_many_levels)
      PUSH(features.left_out, name);
    else if (is_constant(column))
      PUSH(features.constants, name);
    else
      PUSH(features.varying, feature_of(name, column, sample));
  }
  free(sample);
  return features;
}

void features_free(Features *features) {
  for (size_t i = 0; i < features->varying.count; i++)
    free(features->varying.items[i].bins);
  free(features->varying.items);
  free(features->constants.items);
  free(features->left_out.items);
}
