// Solving a strongly connected chain, by iteration or elimination, whichever finishes first.
#ifndef ROY_MARKOV_CHAIN_H
#define ROY_MARKOV_CHAIN_H

#include "part.h"

// For a chain with a way out and finite values.
void chain_solve(Part *part, const Effort *effort);

// For one with no way out: the long-run average of the gains, per unit of time. Time passes at
// rate 1 against the weights. The gains are spoilt.
Bounds chain_average(Part *part, const Effort *effort);

#endif
