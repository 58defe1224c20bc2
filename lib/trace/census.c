#include "trace/census.h"

#include <math.h>

typedef struct {
  const Grid *grid;
  SolidBudget *budget;
  Box tile; // the one being counted
  Census census;
} Counter;

// The slabs that touch one layer of voxels.
typedef struct {
  int64_t index;
  ARRAY(Solid *) sections;
} Layer;

static int64_t count_level(Counter *counter, const Solid *solid, int level);

static void add_layers(Counter *counter, int64_t *total, int64_t layers, const Solid *section,
                       int level) {
  const int64_t each = level == SOLID_LEVELS - 1 ? 1 : count_level(counter, section, level + 1);
  int64_t product = 0;
  counter->census.overflowed |= __builtin_mul_overflow(layers, each, &product) ||
                                __builtin_add_overflow(*total, product, total);
}

static void close_layer(Counter *counter, int64_t *total, Layer *layer, int level) {
  if (!layer->sections.count)
    return;
  Solid *const section = solid_fold(SOLID_UNION, layer->sections.items, layer->sections.count,
                                    level + 1, counter->budget);
  add_layers(counter, total, 1, section, level);
  solid_release(section, counter->budget);
  layer->sections.count = 0;
}

static void join_layer(Counter *counter, int64_t *total, Layer *layer, int64_t index,
                       Solid *section, int level) {
  if (index != layer->index)
    close_layer(counter, total, layer, level);
  layer->index = index;
  PUSH(layer->sections, solid_share(section));
}

// A slab has the layers between its first and last to itself, and may share those two.
static int64_t count_slabs(Counter *counter, const Solid *solid, int level) {
  const int axis = level % AXES;
  const GridAxis *const grid = &counter->grid->axes[axis];
  int64_t total = 0;
  Layer layer = {0};
  for (size_t i = 0; i < solid->count && solid_spend_step(counter->budget); i++) {
    const Slab *const slab = &solid->slabs[i];
    const double low = fmax(slab->low, counter->tile.low.at[axis]);
    const double high = fmin(slab->high, counter->tile.high.at[axis]);
    if (low >= high)
      continue;
    Box *const bounds = &counter->census.bounds;
    bounds->low.at[axis] = fmin(bounds->low.at[axis], low);
    bounds->high.at[axis] = fmax(bounds->high.at[axis], high);
    const int64_t first = grid_index(grid, low),
                  last = grid_index(grid, nextafter(high, -INFINITY));
    join_layer(counter, &total, &layer, first, slab->section, level);
    if (last > first + 1)
      add_layers(counter, &total, last - first - 1, slab->section, level);
    if (last > first)
      join_layer(counter, &total, &layer, last, slab->section, level);
  }
  close_layer(counter, &total, &layer, level);
  free((void *)layer.sections.items);
  return total;
}

static int64_t count_level(Counter *counter, const Solid *solid, int level) {
  if (!solid)
    return 0;
  if (level >= AXES)
    return count_slabs(counter, solid, level);
  int64_t total = 0;
  for (size_t i = 0; i < solid->count && solid_spend_step(counter->budget); i++) {
    counter->tile.low.at[level] = solid->slabs[i].low;
    counter->tile.high.at[level] = solid->slabs[i].high;
    add_layers(counter, &total, 1, solid->slabs[i].section, level);
  }
  return total;
}

Census census_take(const Grid *grid, const Solid *solid, SolidBudget *budget) {
  Counter counter = {grid, budget, .census.bounds = BOX_EMPTY};
  const int64_t voxels = count_level(&counter, solid, 0);
  counter.census.voxels = (uint64_t)voxels;
  return counter.census;
}
