// Every semantics, one line each.
#include "model/automata/family.h"
#include "model/explore/state_graph.h"
#include "model/net/family.h"
#include "model/network/family.h"
#include "model/observation/family.h"
#include "model/plugin/family.h"
#include "model/prism/family.h"
#include "model/zone/family.h"

const Family *const model_families[] = {
    &net_family,      &prism_family,       &state_graph_family,
    &automata_family, &zone_family,        &network_family,
    &plugin_family,   &observation_family, NULL,
};
