// The PRISM language: Markov chains in discrete and continuous time, decision processes and
// turn-based games. roy-prism(5) describes it.
#ifndef ROY_MODEL_PRISM_FAMILY_H
#define ROY_MODEL_PRISM_FAMILY_H

#include "model/solving.h"

extern const Family prism_family;

#endif
