// Semantics in shared objects, written against roy/model.h.
#ifndef ROY_MODEL_PLUGIN_FAMILY_H
#define ROY_MODEL_PLUGIN_FAMILY_H

#include "model/solving.h"

extern const Family plugin_family;

#endif
