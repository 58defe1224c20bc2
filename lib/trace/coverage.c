#include "trace/coverage.h"

enum { FIRST_SLOTS = 16 };

static VoxelVisits *find_slot(const Coverage *coverage, const int64_t index[AXES]) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t hash = 0;
  for (int axis = 0; axis < AXES; axis++) {
    hash = (hash + (uint64_t)index[axis]) * golden_ratio;
    hash ^= hash >> 32;
  }
  for (;; hash++) {
    VoxelVisits *const slot = &coverage->slots[hash & (coverage->slot_count - 1)];
    if (!slot->visits || memcmp(slot->index, index, sizeof slot->index) == 0)
      return slot;
  }
}

static void add_slots(Coverage *coverage) {
  VoxelVisits *const old = coverage->slots;
  const size_t old_count = coverage->slot_count;
  coverage->slot_count = old_count ? 2 * old_count : FIRST_SLOTS;
  coverage->slots = allocate(coverage->slot_count, sizeof *coverage->slots);
  for (size_t i = 0; i < old_count; i++)
    if (old[i].visits)
      *find_slot(coverage, old[i].index) = old[i];
  free(old);
}

static void add_visits(Coverage *coverage, const VoxelVisits *voxel) {
  if (4 * coverage->covered >= 3 * coverage->slot_count)
    add_slots(coverage);
  VoxelVisits *const slot = find_slot(coverage, voxel->index);
  if (slot->visits) {
    slot->visits += voxel->visits;
    return;
  }
  *slot = *voxel;
  coverage->covered++;
}

void coverage_visit(Coverage *coverage, Point point) {
  if (!area_contains(coverage->area, point))
    return;
  const Grid *const grid = area_grid(coverage->area);
  VoxelVisits voxel = {.visits = 1};
  for (int axis = 0; axis < AXES; axis++)
    voxel.index[axis] = grid_index(&grid->axes[axis], point.at[axis]);
  add_visits(coverage, &voxel);
}

void coverage_merge(Coverage *coverage, Coverage *other) {
  // Slots come in hash order, which would pile up in a smaller table.
  if (coverage->slot_count < other->slot_count) {
    const Coverage smaller = *coverage;
    *coverage = *other;
    *other = smaller;
  }
  while (4 * (coverage->covered + other->covered) > 3 * coverage->slot_count)
    add_slots(coverage);
  for (size_t i = 0; i < other->slot_count; i++)
    if (other->slots[i].visits)
      add_visits(coverage, &other->slots[i]);
  coverage_free(other);
}

void coverage_free(Coverage *coverage) {
  free(coverage->slots);
  *coverage = (Coverage){.area = coverage->area};
}
