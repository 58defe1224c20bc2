// The error of subset simulation, from its genealogy (Chan and Lai, 2013). Every run descends from
// one plain sample. These families are nearly independent, however slowly the chains mix, so the
// estimate is as good as the runs that get through are evenly spread over many of them.
#ifndef ROY_AST_FAMILIES_H
#define ROY_AST_FAMILIES_H

#include "core/memory.h"
#include "stats/interval.h"

// Beyond this many, plain samples share families; that makes them no less independent.
enum { MOST_FAMILIES = 1 << 20 };

// How many runs of each family got through. Starts as {0}.
typedef ARRAY(uint64_t) Families;

// The probability of reaching a level, or the event.
typedef struct {
  double p, relative_error;
  double families; // their effective number
} Passage;

void families_add(Families *families, uint64_t root);

// There must have been a run.
Passage families_passage(const Families *families, double p);

// Whether enough families got through for the interval to mean what it says.
bool passage_trusted(Passage passage);

Interval passage_interval(Passage passage, double confidence);

#endif
