// The translation of any untimed model into the graph of its states, through its table alone.
#ifndef ROY_MODEL_EXPLORE_STATE_GRAPH_H
#define ROY_MODEL_EXPLORE_STATE_GRAPH_H

#include "model/solving.h"

extern const Family state_graph_family;

#endif
