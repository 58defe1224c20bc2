// The voxels of one area that have been visited so far. Memory follows their number. A coverage
// starts as {.area = area}, and borrows the area.
#ifndef ROY_TRACE_COVERAGE_H
#define ROY_TRACE_COVERAGE_H

#include "trace/areas.h"

typedef struct {
  int64_t index[AXES];
  uint64_t visits; // 0 in a free slot
} VoxelVisits;

typedef struct {
  const Area *area;
  uint64_t covered;
  VoxelVisits *slots;
  size_t slot_count;
} Coverage;

// Counts a visit if the point is inside the area, in constant amortised time.
void coverage_visit(Coverage *coverage, Point point);

// From 0 to 1; NaN for an empty area.
static inline double coverage_portion(const Coverage *coverage) {
  return (double)coverage->covered / (double)area_voxels(coverage->area);
}

// Takes over the visits of another coverage of the same area, and leaves that empty.
void coverage_merge(Coverage *coverage, Coverage *other);

// Leaves it empty, and ready for use again.
void coverage_free(Coverage *coverage);

#endif
