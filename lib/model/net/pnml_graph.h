// The nodes and arcs of a PNML file, by id. An arc may name a node that comes later, or one that
// refers to another, so they are joined only at the end. Starts as {0}, and owns its arrays.
#ifndef ROY_MODEL_NET_PNML_GRAPH_H
#define ROY_MODEL_NET_PNML_GRAPH_H

#include "model/net/net.h"

typedef struct {
  bool declared, is_place, refers;
  uint32_t index; // in the net; or, for a reference, of the node that it refers to
  uint64_t line;
} PnmlNode;

typedef struct {
  uint32_t source, target;
  ArcKind kind; // ARC_INPUT stands for a normal arc of either direction
  int64_t weight;
  uint64_t line;
} PnmlArc;

typedef struct {
  Names ids;
  ARRAY(PnmlNode) nodes;
  ARRAY(PnmlArc) arcs;
} PnmlGraph;

// The node with this id, declared or not.
uint32_t pnml_node(PnmlGraph *graph, const char *id);

// Adds the arcs to the net, and drops the places' aliases that are not unique.
bool pnml_join(PnmlGraph *graph, const char *path, Net *net, Error *error);

void pnml_graph_free(PnmlGraph *graph);

#endif
