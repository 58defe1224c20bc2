// Subset simulation (Au and Beck, 2001). The runs that reach a level start the chains that sample
// it, and the probability is the product of the shares that get one level further.
#ifndef ROY_AST_DESCENT_H
#define ROY_AST_DESCENT_H

#include "survey.h"

typedef struct {
  double height, next; // the first starts at infinity, and the event is at minus infinity
  double length;       // of the runs at this level
  double share;        // of them that reached the next
  Passage passage;     // from the top to the next
  double lateness;     // how far into their runs those came closest, from 0 to 1
} Rung;

// Set the gauge and leave the rest zero; free `rungs.items`.
typedef struct {
  Gauge gauge;
  ARRAY(Rung) rungs; // the levels that it got past
  bool complete;     // the last of them leads to the event
  double event_dist; // if so, the greatest dist at which that came
  MoveRecord moves;
} Descent;

// A small descent that scouts the way, with a fifth of the budget at most.
void descend_as_pilot(Descent *descent, Walkers *walkers);

// When these steps cannot reach the event, drops the pilot's rungs that they cannot measure well,
// so that they go to a good upper bound instead.
void descent_trim(Descent *pilot, uint64_t steps);

// Spends the rest of the budget on getting as deep as the pilot, which must have a rung.
void descend_after(Descent *descent, const Descent *pilot, Walkers *walkers);

#endif
