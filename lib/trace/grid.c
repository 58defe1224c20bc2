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
