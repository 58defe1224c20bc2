// Petri nets, with or without time: Tina's .net and PNML, the marking graph and the class graph.
#ifndef ROY_MODEL_NET_FAMILY_H
#define ROY_MODEL_NET_FAMILY_H

#include "model/solving.h"

extern const Family net_family;

#endif
