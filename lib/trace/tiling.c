#include "trace/tiling.h"

#include <math.h>

enum { CORNERS_PER_TILE = 16 };

static int compare_numbers(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static Cuts faces_below_corners(const Json *root, const GridAxis *grid, int axis) {
  Cuts faces = {0};
  for (const Json *value = root; value < root + root->size; value++) {
    double coordinate = 0;
    if (value->type == JSON_ARRAY && value->size == AXES + 1 &&
        json_number(value + 1 + axis, &coordinate) && isfinite(coordinate) &&
        grid_reaches(grid, coordinate))
      PUSH(faces, grid_face(grid, grid_index(grid, coordinate)));
  }
  if (faces.count)
    qsort(faces.items, faces.count, sizeof *faces.items, compare_numbers);
  return faces;
}

// Thins the sorted faces to those that divide them into equal parts.
static void keep_quantiles(Cuts *faces, size_t parts) {
  const size_t count = faces->count;
  faces->count = 0;
  for (size_t part = 1; part < parts && count; part++) {
    const double face = faces->items[part * count / parts];
    if (!faces->count || face > faces->items[faces->count - 1])
      faces->items[faces->count++] = face;
  }
}

Tiling tiling_for(const Json *root, const Grid *grid) {
  Tiling tiling;
  int dimensions = 0;
  for (int axis = 0; axis < AXES; axis++) {
    const Cuts faces = tiling.cuts[axis] = faces_below_corners(root, &grid->axes[axis], axis);
    dimensions += faces.count && faces.items[faces.count / 8] < faces.items[faces.count * 7 / 8];
  }
  for (int axis = 0; axis < AXES; axis++) {
    const double tiles = (double)tiling.cuts[axis].count / CORNERS_PER_TILE;
    keep_quantiles(&tiling.cuts[axis], dimensions ? (size_t)pow(tiles, 1.0 / dimensions) : 0);
  }
  return tiling;
}

void tiling_free(Tiling *tiling) {
  for (int axis = 0; axis < AXES; axis++)
    free(tiling->cuts[axis].items);
}
