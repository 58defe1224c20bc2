// Sorts a zone's clock values into the live ones, from which some action can be taken now or after
// a delay, and the dead ones.
#ifndef ROY_MODEL_ZONE_DEADLOCKS_H
#define ROY_MODEL_ZONE_DEADLOCKS_H

#include "model/zone/steps.h"

// One for each thread; it must not move.
typedef struct {
  Stepper stepper;
  Zones live, dead; // the result; no two overlap
  Dbm future, enabling;
  bool urgent;
} Sorter;

void sorter_init(Sorter *sorter, const ZonePlan *plan);
void sorter_free(Sorter *sorter);

// The zone must lie within the invariant. If all of it is live, or all dead, it stays in one piece.
bool sorter_sort(Sorter *sorter, const RoyState *state, const Invariant *invariant, Dbm zone,
                 Error *error);

#endif
