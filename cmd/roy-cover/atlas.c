#include "roy-cover/atlas.h"

#include <math.h>

static int compare_along(const void *first, const void *second, void *context) {
  const int axis = *(const int *)context;
  const Box *const a = &((const AtlasNode *)first)->bounds, *const b = &((const AtlasNode *)second)
                                                                            ->bounds;
  const double difference = a->low.at[axis] + a->high.at[axis] - b->low.at[axis] - b->high.at[axis];
  return (difference > 0) - (difference < 0);
}

static Box bounds_of(const AtlasNode *leaves, size_t count) {
  Box bounds = BOX_EMPTY;
  for (size_t i = 0; i < count; i++)
    for (int axis = 0; axis < AXES; axis++) {
      bounds.low.at[axis] = fmin(bounds.low.at[axis], leaves[i].bounds.low.at[axis]);
      bounds.high.at[axis] = fmax(bounds.high.at[axis], leaves[i].bounds.high.at[axis]);
    }
  return bounds;
}

static int longest_axis(Box box) {
  int longest = AXIS_X;
  for (int axis = 1; axis < AXES; axis++)
    if (box.high.at[axis] - box.low.at[axis] > box.high.at[longest] - box.low.at[longest])
      longest = axis;
  return longest;
}

static void add_subtree(Atlas *atlas, AtlasNode *leaves, size_t count) {
  if (count == 1) {
    PUSH(*atlas, leaves[0]);
    return;
  }
  const Box bounds = bounds_of(leaves, count);
  int axis = longest_axis(bounds);
  qsort_r(leaves, count, sizeof *leaves, compare_along, &axis);
  PUSH(*atlas, (AtlasNode){bounds, 2 * count - 1, 0});
  add_subtree(atlas, leaves, count / 2);
  add_subtree(atlas, leaves + count / 2, count - count / 2);
}

Atlas atlas_of(const Coverage *coverages, size_t count) {
  Atlas leaves = {0}, atlas = {0};
  for (size_t i = 0; i < count; i++)
    if (area_voxels(coverages[i].area))
      PUSH(leaves, (AtlasNode){area_bounds(coverages[i].area), 1, i});
  if (leaves.count)
    add_subtree(&atlas, leaves.items, leaves.count);
  free(leaves.items);
  return atlas;
}

void atlas_visit(const Atlas *atlas, Coverage *coverages, Point point) {
  for (size_t i = 0; i < atlas->count;) {
    const AtlasNode *const node = &atlas->items[i];
    const bool is_near = box_contains(&node->bounds, point);
    if (is_near && node->size == 1)
      coverage_visit(&coverages[node->place], point);
    i += is_near ? 1 : node->size;
  }
}
