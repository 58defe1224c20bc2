// Networks of models of any semantics, from a JSON file.
#ifndef ROY_MODEL_NETWORK_FAMILY_H
#define ROY_MODEL_NETWORK_FAMILY_H

#include "model/solving.h"

extern const Family network_family;

#endif
