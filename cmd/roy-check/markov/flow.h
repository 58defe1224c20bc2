// Iteration for chains that converges as fast as the chain mixes, even where it takes ages to
// leave.
//
// A damped Gauss-Seidel sweep is a matrix T without negative entries. Let c be the gains and e the
// chances of leaving, each put through k sweeps. What the values still lack is the sum of T^j c,
// and the chance y of not having left is the sum of T^j e. So if c lies between L e and U e in
// every state, the lack lies between L y and U y. In a chain with no way out, and with time for e,
// the long-run average lies between L and U themselves. That proof needs only a weighted sum of
// each vector which sweeps preserve, and extrapolation preserves it too.
#ifndef ROY_MARKOV_FLOW_H
#define ROY_MARKOV_FLOW_H

#include "part.h"

typedef struct Flow Flow;

// With `average`, the chain has no way out, a gain's `lo` is its reward and its `hi` the time that
// takes, and the bounds on the average are left in the first state's value.
Flow *flow_start(Part *part, bool average);

// Narrows the part's values. True once they are as precise as asked, or as rounding allows.
bool flow_run(Flow *flow, uint64_t sweeps, const Effort *effort);

void flow_free(Flow *flow);

#endif
