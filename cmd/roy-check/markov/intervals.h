// Interval iteration for decision processes (Haddad and Monmege): sweeps raise the lower bounds and
// lower the upper ones, and every rounding goes outwards. All open states have the same role, and
// no end component may be free of gains, or the bounds would not meet.
#ifndef ROY_MARKOV_INTERVALS_H
#define ROY_MARKOV_INTERVALS_H

#include "part.h"

typedef struct {
  Part *part;
  Pair *gain, *scale; // by choice
  Pair *ceiling;      // by state, while there is no finite upper bound yet
  bool stuck;         // rounding lets the bounds come no closer
} Intervals;

Intervals intervals_start(Part *part);

// Narrows the part's values and sets its choices. True once the values are as precise as asked.
bool intervals_run(Intervals *intervals, uint64_t sweeps, const Effort *effort);

void intervals_free(Intervals *intervals);

#endif
