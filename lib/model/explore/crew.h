// The explorer's threads. They take chunks of the frontier, and whichever is free records the next
// finished one, so there are no barriers and a thread that is held up stalls little.
#ifndef ROY_MODEL_EXPLORE_CREW_H
#define ROY_MODEL_EXPLORE_CREW_H

#include "model/explore/explorer.h"

// As explorer_run, but sets *cramped and pauses at a state whose successors do not fit.
Exploration crew_run(Explorer *explorer, size_t threads, size_t until, bool *cramped, Error *error);

#endif
