// Every semantics, one line each.
#include "model/explore/state_graph.h"

const Family *const model_families[] = {
    &state_graph_family,
    NULL,
};
