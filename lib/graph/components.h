// Strongly connected components, by Tarjan's algorithm without recursion.
#ifndef ROY_GRAPH_COMPONENTS_H
#define ROY_GRAPH_COMPONENTS_H

#include <stdbool.h>
#include <stdint.h>

#define NO_VERTEX UINT32_MAX

typedef struct {
  uint32_t vertex_count;
  void *context;

  // A vertex's next successor, or NO_VERTEX. *cursor starts at 0 and is the function's to advance.
  uint32_t (*successor)(void *context, uint32_t vertex, uint64_t *cursor);

  // Whether a vertex is part of the graph; NULL if all are.
  bool (*includes)(void *context, uint32_t vertex);

  // Gets each component after all that it leads to. The first vertex is the one by which it was
  // entered. It may reorder the vertices.
  void (*visit)(void *context, uint32_t *vertices, uint32_t count);
} ComponentSearch;

void graph_components(const ComponentSearch *search);

#endif
