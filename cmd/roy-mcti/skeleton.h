// A task reduced to its joins: the start, and the reachable nodes with several predecessors. Any
// other node has the dates of one join, delayed, so only joins need solving.
#ifndef ROY_MCTI_SKELETON_H
#define ROY_MCTI_SKELETON_H

#include "roy-mcti/task.h"

#define UNREACHABLE UINT32_MAX

// A join, and a number of ticks after or before it.
typedef struct {
  uint32_t join, ticks;
} Reach;

typedef struct {
  Reach *anchors;      // by node: the last join before it, or UNREACHABLE
  uint32_t join_count; // join 0 is the start
  size_t *first_arc;   // by join, and one more for the end
  ARRAY(Reach) arcs;   // the joins that come next
} Skeleton;

Skeleton skeleton_of(const Task *task);
void skeleton_free(Skeleton *skeleton);

// NOLINTBEGIN(bugprone-macro-parentheses): `arc` is being declared
#define EACH_ARC(arc, skeleton, join)                                                              \
  for (const Reach *arc = &(skeleton)->arcs.items[(skeleton)->first_arc[join]];                    \
       arc < &(skeleton)->arcs.items[(skeleton)->first_arc[(join) + 1]]; arc++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
