#include "graph/components.h"

#include "core/memory.h"

typedef struct {
  uint32_t vertex;
  uint32_t place; // on the stack of open vertices, from 1
  uint64_t cursor;
} Frame;

enum { UNSEEN = 0 };
#define FINISHED UINT32_MAX

typedef struct {
  const ComponentSearch *search;
  uint32_t *lowest; // by vertex: the lowest place that it is known to reach
  ARRAY(uint32_t) open;
  ARRAY(Frame) frames;
} Tarjan;

static void enter(Tarjan *tarjan, uint32_t vertex) {
  const ComponentSearch *const search = tarjan->search;
  if (search->includes && !search->includes(search->context, vertex)) {
    tarjan->lowest[vertex] = FINISHED;
    return;
  }
  PUSH(tarjan->open, vertex);
  tarjan->lowest[vertex] = (uint32_t)tarjan->open.count;
  PUSH(tarjan->frames, (Frame){vertex, tarjan->lowest[vertex], 0});
}

static void lower(Tarjan *tarjan, uint32_t vertex, uint32_t successor) {
  if (tarjan->lowest[successor] < tarjan->lowest[vertex])
    tarjan->lowest[vertex] = tarjan->lowest[successor];
}

static void leave(Tarjan *tarjan) {
  const Frame left = tarjan->frames.items[--tarjan->frames.count];
  if (tarjan->lowest[left.vertex] < left.place) {
    lower(tarjan, tarjan->frames.items[tarjan->frames.count - 1].vertex, left.vertex);
    return;
  }
  uint32_t *const members = &tarjan->open.items[left.place - 1];
  const uint32_t count = (uint32_t)tarjan->open.count - left.place + 1;
  for (uint32_t i = 0; i < count; i++)
    tarjan->lowest[members[i]] = FINISHED;
  tarjan->open.count -= count;
  tarjan->search->visit(tarjan->search->context, members, count);
}

void graph_components(const ComponentSearch *search) {
  Tarjan tarjan = {search, allocate(search->vertex_count, sizeof *tarjan.lowest)};
  for (uint32_t root = 0; root < search->vertex_count; root++) {
    if (tarjan.lowest[root] == UNSEEN)
      enter(&tarjan, root);
    while (tarjan.frames.count) {
      Frame *const top = &tarjan.frames.items[tarjan.frames.count - 1];
      const uint32_t next = search->successor(search->context, top->vertex, &top->cursor);
      if (next == NO_VERTEX)
        leave(&tarjan);
      else if (tarjan.lowest[next] == UNSEEN)
        enter(&tarjan, next);
      else
        lower(&tarjan, top->vertex, next);
    }
  }
  free(tarjan.lowest);
  free(tarjan.open.items);
  free(tarjan.frames.items);
}
