// Counts the voxels that a solid touches, in time that follows its slabs and not its size.
#ifndef ROY_TRACE_CENSUS_H
#define ROY_TRACE_CENSUS_H

#include "trace/grid.h"
#include "trace/solid.h"

typedef struct {
  uint64_t voxels;
  bool overflowed; // they are more than 2^63 - 1
  Box bounds;      // inside out for an empty solid
} Census;

// The solid's tiles must meet at faces of the grid.
Census census_take(const Grid *grid, const Solid *solid, SolidBudget *budget);

#endif
