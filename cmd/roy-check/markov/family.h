// The solutions for Markov chains, decision processes and games. Start reading at numeric.c, which
// answers queries; measure.c turns each operator into a problem, and solve.c picks the solvers.
#ifndef ROY_MARKOV_FAMILY_H
#define ROY_MARKOV_FAMILY_H

#include "model/solving.h"

extern const Family markov_family;

#endif
