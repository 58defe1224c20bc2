// Graph analysis: the states of a part whose value is exactly 0 or exactly `top`.
#ifndef ROY_MARKOV_QUALITATIVE_H
#define ROY_MARKOV_QUALITATIVE_H

#include "part.h"

// For a strongly connected chain, where it is all of the states or none.
bool qualitative_settle_chain(Part *part);

// Fixes those states, with their choices, and says whether there were any. Otherwise it leaves the
// eager side a strategy that makes progress.
bool qualitative_settle(Part *part, const Predecessors *predecessors);

#endif
