// The best long-run average within one end component of a decision process. Any guess at the
// states' bias gives proven bounds (Odoni). Relative value iteration improves the guess, and takes
// turns with strategy improvement, which does not slow down on rare events.
#ifndef ROY_MARKOV_AVERAGE_H
#define ROY_MARKOV_AVERAGE_H

#include "part.h"

// The selection has the component's states and its choices. The best of those are left in the
// problem's `choice`.
Bounds average_optimise(const Problem *problem, Selection component, const Effort *effort);

#endif
