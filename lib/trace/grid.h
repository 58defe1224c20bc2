// The voxel grid. Its faces lie at exact decimals, so with voxels of 0.1 a position of 0.3 is in
// voxel 3, although 0.3 / 0.1 is less than 3 in floating point.
#ifndef ROY_TRACE_GRID_H
#define ROY_TRACE_GRID_H

#include "trace/settings.h"

#include "trace/time.h"

// Past this many voxels from the origin, a double no longer tells neighbours apart.
#define GRID_MAX_INDEX 2e15

typedef struct {
  Time origin, size; // exact decimals, which is all that a Time is
  double near_origin, near_size;
  double scale, scaled_origin, scaled_size; // whole numbers, for the usual short decimals
} GridAxis;

typedef struct {
  GridAxis axes[AXES];
} Grid;

bool grid_from_settings(Grid *grid, const TraceSettings *settings, Error *error);

// Whether the other functions can take this coordinate.
bool grid_reaches(const GridAxis *axis, double coordinate);

// The voxel that holds a coordinate, and the low face of a voxel.
int64_t grid_index(const GridAxis *axis, double coordinate);
double grid_face(const GridAxis *axis, int64_t index);

// One voxel further than the coordinate.
double grid_step(const GridAxis *axis, double coordinate);

#endif
