// Turns node and edge records into Graphviz DOT. A Drawing starts as {0} and owns what it holds.
#ifndef ROY_GRAPH_DOT_H
#define ROY_GRAPH_DOT_H

#include "core/buffer.h"
#include "core/json.h"
#include "core/memory.h"
#include "core/names.h"

typedef struct {
  Buffer attributes; // empty for a node that only edges name
  size_t cluster;    // from 1; 0 for none
  bool is_start;
} DrawnNode;

typedef struct {
  bool downwards; // rather than left to right
  Names ids, clusters;
  ARRAY(DrawnNode) nodes;
  Buffer edges;
} Drawing;

// Records of other kinds are passed over.
bool drawing_add(Drawing *drawing, const Json *record, Error *error);
void drawing_write(const Drawing *drawing, Buffer *out);
void drawing_free(Drawing *drawing);

#endif
