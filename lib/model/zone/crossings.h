// Time's passage across cuts. From a zone it leads into the cells, of those that the cuts make,
// that it can reach without passing through another.
#ifndef ROY_MODEL_ZONE_CROSSINGS_H
#define ROY_MODEL_ZONE_CROSSINGS_H

#include "model/zone/steps.h"

// Time can take a zone on this side of a cut to the other.
static inline bool side_is_crossable(Difference side) { return side.i != 0 && side.j == 0; }

// Holds if the two upper bounds are reached at once, together with the same in the other order.
static inline Difference crossing_no_later(Difference first, Difference second) {
  return (Difference){second.i, first.i,
                      dbm_bound(dbm_constant(second.bound) - dbm_constant(first.bound), false)};
}

// `sides` are the zone's sides of all cuts. Replaces `entries` with one zone for each such cell.
void crossings_find(Dbm zone, const Invariant *invariant, const Differences *sides, Zones *entries);

#endif
