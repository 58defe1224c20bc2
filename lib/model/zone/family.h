// The translation of any model with clock constraints into its zone graph.
#ifndef ROY_MODEL_ZONE_FAMILY_H
#define ROY_MODEL_ZONE_FAMILY_H

#include "model/solving.h"

extern const Family zone_family;

#endif
