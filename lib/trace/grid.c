#include "trace/grid.h"

#include "core/number.h"

#include <math.h>

static bool parse_triple(const char *text, bool one_for_all, Time values[AXES]) {
  Span rest = span_of(text);
  const bool is_single = one_for_all && !strchr(text, ',');
  for (int axis = 0; axis < AXES; axis++) {
    const Span part = is_single || axis == AXES - 1 ? rest : span_cut(&rest, ',');
    if (!time_parse_number(span_trim(part), &values[axis]))
      return false;
  }
  return true;
}

static GridAxis axis_of(Time origin, Time size) {
  Time unit = TIME_UNIT;
  while (origin % unit || size % unit)
    unit /= 10;
  const Time scale = TIME_UNIT / unit, scaled_origin = origin / unit, scaled_size = size / unit;
  return (GridAxis){origin,
                    size,
                    time_to_double(origin),
                    time_to_double(size),
                    (double)scale,
                    (double)scaled_origin,
                    (double)scaled_size};
}

bool grid_from_settings(Grid *grid, const TraceSettings *settings, Error *error) {
  const char *const size_text = settings->voxel_size ? settings->voxel_size : "1";
  const char *const origin_text = settings->origin ? settings->origin : "0,0,0";
  Time sizes[AXES], origins[AXES];
  if (!parse_triple(size_text, true, sizes) || sizes[0] <= 0 || sizes[1] <= 0 || sizes[2] <= 0)
    return FAIL(error, "--voxel-size takes a positive number, or three as X,Y,Z, not \"%s\"",
                size_text);
  if (!parse_triple(origin_text, false, origins))
    return FAIL(error, "--origin takes three numbers X,Y,Z, not \"%s\"", origin_text);
  for (int axis = 0; axis < AXES; axis++)
    grid->axes[axis] = axis_of(origins[axis], sizes[axis]);
  return true;
}

bool grid_reaches(const GridAxis *axis, double coordinate) {
  const double distance = fmax(fabs(coordinate), fabs(coordinate - axis->near_origin));
  return distance < 1e19 && distance / axis->near_size <= GRID_MAX_INDEX;
}

double grid_face(const GridAxis *axis, int64_t index) {
  const double offset = (double)index * axis->scaled_size;
  if (fabs(offset) + fabs(axis->scaled_origin) < 0x1p53)
    return (axis->scaled_origin + offset) / axis->scale;
  return time_to_double(axis->origin + index * axis->size);
}

int64_t grid_index(const GridAxis *axis, double coordinate) {
  int64_t index = (int64_t)((coordinate - axis->near_origin) / axis->near_size);
  while (grid_face(axis, index) > coordinate)
    index--;
  while (grid_face(axis, index + 1) <= coordinate)
    index++;
  return index;
}

double grid_step(const GridAxis *axis, double coordinate) {
  Buffer text = {0};
  buffer_add_number(&text, coordinate);
  Time exact = 0;
  time_parse_number(buffer_span(&text), &exact);
  buffer_free(&text);
  return time_to_double(exact + axis->size);
}

typedef struct {
  const Grid *grid;
  SolidBudget *budget;
  bool overflowed;
} Census;

// The slabs that touch one layer of voxels.
typedef struct {
  int64_t index;
  ARRAY(Solid *) sections;
} Layer;

static int64_t count_along(Census *census, const Solid *solid, int axis);

static void add_layers(Census *census, int64_t *total, int64_t layers, const Solid *section,
                       int axis) {
  const int64_t each = axis == AXES - 1 ? 1 : count_along(census, section, axis + 1);
  int64_t product = 0;
  census->overflowed |= __builtin_mul_overflow(layers, each, &product) ||
                        __builtin_add_overflow(*total, product, total);
}

static void close_layer(Census *census, int64_t *total, Layer *layer, int axis) {
  if (!layer->sections.count)
    return;
  Solid *const section = solid_fold(SOLID_UNION, layer->sections.items, layer->sections.count,
                                    axis + 1, census->budget);
  add_layers(census, total, 1, section, axis);
  solid_release(section, census->budget);
  layer->sections.count = 0;
}

static void join_layer(Census *census, int64_t *total, Layer *layer, int64_t index, Solid *section,
                       int axis) {
  if (index != layer->index)
    close_layer(census, total, layer, axis);
  layer->index = index;
  PUSH(layer->sections, solid_share(section));
}

// A slab has the layers between its first and last to itself, and may share those two.
static int64_t count_along(Census *census, const Solid *solid, int axis) {
  const GridAxis *const grid = &census->grid->axes[axis];
  int64_t total = 0;
  Layer layer = {0};
  for (size_t i = 0; solid && i < solid->count && solid_spend_step(census->budget); i++) {
    const Slab *const slab = &solid->slabs[i];
    const int64_t first = grid_index(grid, slab->low);
    const int64_t last = grid_index(grid, nextafter(slab->high, -INFINITY));
    join_layer(census, &total, &layer, first, slab->section, axis);
    if (last > first + 1)
      add_layers(census, &total, last - first - 1, slab->section, axis);
    if (last > first)
      join_layer(census, &total, &layer, last, slab->section, axis);
  }
  close_layer(census, &total, &layer, axis);
  free((void *)layer.sections.items);
  return total;
}

bool grid_count(const Grid *grid, const Solid *solid, SolidBudget *budget, uint64_t *count) {
  Census census = {grid, budget, false};
  *count = (uint64_t)count_along(&census, solid, AXIS_X);
  return !census.overflowed;
}
