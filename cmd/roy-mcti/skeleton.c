#include "roy-mcti/skeleton.h"

typedef ARRAY(uint32_t) Nodes;

// Numbers the joins in `anchors`, and lists their nodes.
static Nodes find_joins(const Task *task, Reach *anchors) {
  uint32_t *const predecessors = allocate(task->nodes.count, sizeof *predecessors); // plus one
  Nodes joins = {0};
  Nodes pending = {0};
  PUSH(joins, task->start);
  PUSH(pending, task->start);
  anchors[task->start].join = 0;
  while (pending.count) {
    const uint32_t node = pending.items[--pending.count];
    EACH_EDGE(edge, task->leaving, node) {
      if (anchors[edge->to].join != UNREACHABLE || predecessors[edge->to] == node + 1)
        continue;
      if (predecessors[edge->to]) {
        anchors[edge->to].join = (uint32_t)joins.count;
        PUSH(joins, edge->to);
      } else {
        predecessors[edge->to] = node + 1;
        PUSH(pending, edge->to);
      }
    }
  }
  free(pending.items);
  free(predecessors);
  return joins;
}

// Anchors the tree of nodes that hangs from a join, and adds the arcs that leave it.
static void follow(const Task *task, uint32_t root, Nodes *pending, Skeleton *skeleton) {
  PUSH(*pending, root);
  while (pending->count) {
    const uint32_t node = pending->items[--pending->count];
    const Reach here = skeleton->anchors[node];
    EACH_EDGE(edge, task->leaving, node) {
      Reach *const next = &skeleton->anchors[edge->to];
      if (next->join == UNREACHABLE) {
        *next = (Reach){here.join, here.ticks + 1};
        PUSH(*pending, edge->to);
      } else if (next->ticks == 0) {
        PUSH(skeleton->arcs, (Reach){next->join, here.ticks + 1});
      }
    }
  }
}

Skeleton skeleton_of(const Task *task) {
  Skeleton skeleton = {allocate(task->nodes.count, sizeof *skeleton.anchors)};
  for (size_t node = 0; node < task->nodes.count; node++)
    skeleton.anchors[node].join = UNREACHABLE;
  const Nodes joins = find_joins(task, skeleton.anchors);
  skeleton.join_count = (uint32_t)joins.count;
  skeleton.first_arc = allocate(joins.count + 1, sizeof *skeleton.first_arc);
  Nodes pending = {0};
  for (size_t join = 0; join < joins.count; join++) {
    follow(task, joins.items[join], &pending, &skeleton);
    skeleton.first_arc[join + 1] = skeleton.arcs.count;
  }
  free(pending.items);
  free(joins.items);
  return skeleton;
}

void skeleton_free(Skeleton *skeleton) {
  free(skeleton->anchors);
  free(skeleton->first_arc);
  free(skeleton->arcs.items);
}
