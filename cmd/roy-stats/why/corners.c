#include "corners.h"

// Coarse bins from `first` up to but not including `end`.
typedef struct {
  size_t first, end;
} Band;

// Every band of numbers that reaches one edge, and every single level.
static size_t list_bands(const Feature *feature, Band *bands) {
  size_t count = 0;
  for (size_t cut = 1; cut < feature->coarse_numbers; cut++) {
    bands[count++] = (Band){0, cut};
    bands[count++] = (Band){cut, feature->coarse_numbers};
  }
  for (size_t level = feature->coarse_numbers; level < feature->coarse_count; level++)
    bands[count++] = (Band){level, level + 1};
  return count;
}

static Condition condition_of(const Features *features, size_t index, Band band) {
  const Feature *const feature = &features->varying.items[index];
  size_t first = 0, last = feature->bin_count - 1;
  while (feature->coarse_of[first] < band.first)
    first++;
  while (feature->coarse_of[last] >= band.end)
    last--;
  Condition condition = condition_stretch(index, first, last);
  condition.on_levels = band.first >= feature->coarse_numbers;
  return condition;
}

static void keep_corner(Corners *corners, const PairTable *table, const Band *corner,
                        double score) {
  size_t weakest = 0;
  for (size_t i = 1; i < CORNER_COUNT; i++)
    weakest = corners->scores[i] < corners->scores[weakest] ? i : weakest;
  if (score <= corners->scores[weakest])
    return;
  corners->scores[weakest] = score;
  corners->boxes[weakest].count = 2;
  for (size_t axis = 0; axis < 2; axis++)
    corners->boxes[weakest].conditions[axis] =
        condition_of(corners->features, table->features[axis], corner[axis]);
}

static void find_corner(void *context, const PairTable *table) {
  Corners *const corners = context;
  const Feature *const first = &corners->features->varying.items[table->features[0]];
  const Feature *const second = &corners->features->varying.items[table->features[1]];
  Band across[2 * MAX_COARSE], down[2 * MAX_COARSE], corner[2] = {{0, 0}, {0, 0}};
  const size_t across_count = list_bands(first, across);
  const size_t down_count = list_bands(second, down);
  double top = 0;
  for (const Band *x = across; x < across + across_count; x++) {
    Cell sums[MAX_COARSE + 1] = {{0, 0}};
    for (size_t y = 0; y < second->coarse_count; y++) {
      sums[y + 1] = sums[y];
      for (size_t bin = x->first; bin < x->end; bin++)
        sums[y + 1] = cell_sum(sums[y + 1], table->cells[bin][y]);
    }
    for (const Band *y = down; y < down + down_count; y++) {
      const double score = concentration(cell_less(sums[y->end], sums[y->first]), table->all);
      if (score > top) {
        top = score;
        corner[0] = *x;
        corner[1] = *y;
      }
    }
  }
  keep_corner(corners, table, corner, top);
}

Corners corners_find(const Subset *subset, const double *merit) {
  Corners corners = {.features = subset->features};
  subset_visit_pairs(subset, merit, find_corner, &corners);
  return corners;
}
