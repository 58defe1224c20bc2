#include "quantiles.h"

#include "sort.h"

#include <math.h>
#include <stdbool.h>

static void add_at(Quantiles *quantiles, size_t level, double value);

// Promotes every other value. Taking the even and the odd ones in turn cancels the bias.
static void halve(Quantiles *quantiles, size_t level) {
  const Numbers full = quantiles->items[level].values;
  sort_numbers(full.items, full.count);
  for (size_t i = quantiles->items[level].halvings++ % 2; i < full.count; i += 2)
    add_at(quantiles, level + 1, full.items[i]);
  quantiles->items[level].values.count = 0;
}

static void add_at(Quantiles *quantiles, size_t level, double value) {
  if (level == quantiles->count)
    PUSH(*quantiles, (QuantileLevel){0});
  if (quantiles->items[level].values.count == EXACT_QUANTILES)
    halve(quantiles, level);
  PUSH(quantiles->items[level].values, value);
}

void quantiles_add(Quantiles *quantiles, double value) { add_at(quantiles, 0, value); }

// Merges the sorted levels until `rank` of the stream's values have gone by.
static double value_of_rank(const Quantiles *quantiles, uint64_t rank) {
  size_t taken[64] = {0};
  double value = 0;
  for (uint64_t passed = 0; passed <= rank;) {
    size_t lowest = SIZE_MAX;
    for (size_t level = 0; level < quantiles->count; level++) {
      const Numbers *const values = &quantiles->items[level].values;
      if (taken[level] < values->count &&
          (lowest == SIZE_MAX || values->items[taken[level]] < value)) {
        lowest = level;
        value = values->items[taken[level]];
      }
    }
    if (lowest == SIZE_MAX)
      break;
    taken[lowest]++;
    passed += UINT64_C(1) << lowest;
  }
  return value;
}

double quantiles_at(Quantiles *quantiles, double probability) {
  uint64_t count = 0;
  for (size_t level = 0; level < quantiles->count; level++) {
    const Numbers values = quantiles->items[level].values;
    sort_numbers(values.items, values.count);
    count += (uint64_t)values.count << level;
  }
  const double place = probability * (double)(count - 1), part = place - floor(place);
  const double below = value_of_rank(quantiles, (uint64_t)place);
  const double above = value_of_rank(quantiles, (uint64_t)place + 1);
  return below == above ? below : below * (1 - part) + above * part;
}

void quantiles_free(Quantiles *quantiles) {
  for (size_t level = 0; level < quantiles->count; level++)
    free(quantiles->items[level].values.items);
  free(quantiles->items);
}
