// The translation of any finite state graph into the graph of what an observer can know.
#ifndef ROY_MODEL_OBSERVATION_FAMILY_H
#define ROY_MODEL_OBSERVATION_FAMILY_H

#include "model/solving.h"

extern const Family observation_family;

#endif
