// Zones: convex sets of clock values, as difference-bound matrices. Unless a function says
// otherwise, it takes a matrix that is closed (every entry tight) and not empty, and leaves it so.
#ifndef ROY_MODEL_ZONE_ZONE_H
#define ROY_MODEL_ZONE_ZONE_H

#include "core/memory.h"
#include "model/explore/dbm.h"

#include <string.h>

// x_i - x_j is within the bound.
typedef struct {
  uint32_t i, j;
  DbmBound bound;
} Difference;

typedef ARRAY(Difference) Differences;

static inline Difference difference_negated(Difference difference) {
  return (Difference){difference.j, difference.i, 1 - difference.bound};
}

static inline Dbm zone_new(size_t size) {
  return (Dbm){allocate(size * size, sizeof(DbmBound)), size};
}

static inline void zone_copy(Dbm to, Dbm from) {
  memcpy(to.entries, from.entries, from.size * from.size * sizeof(DbmBound));
}

static inline bool zone_implies(Dbm zone, Difference difference) {
  return *dbm_at(zone, difference.i, difference.j) <= difference.bound;
}

static inline bool zone_meets(Dbm zone, Difference difference) {
  return dbm_add(*dbm_at(zone, difference.j, difference.i), difference.bound) >= DBM_ZERO;
}

void zone_set_origin(Dbm zone);
void zone_set_universe(Dbm zone);

// Takes any matrix that is not empty.
void zone_close(Dbm zone);

// False if nothing is left; the matrix then means nothing.
bool zone_constrain(Dbm zone, Difference difference);
bool zone_constrain_all(Dbm zone, const Differences *differences);

void zone_reset(Dbm zone, size_t clock, int32_t value);

// Lets time pass, as long as the limits hold. They must hold at the start.
void zone_wait(Dbm zone, const Differences *limits);

// Adds all values from which time leads into the zone.
void zone_rewind(Dbm zone);

// ExtraLU+ of Behrmann, Bouyer, Larsen and Pelanek, "Lower and upper bounds in zone-based
// abstractions of timed automata", 2006. A clock without a bound has -1. The result is not closed:
// every entry lies within the bounds, and is tight wherever an inclusion test depends on it.
void zone_extrapolate(Dbm zone, const int32_t *lower, const int32_t *upper);

// A union of zones. Starts as {.size = size}; release with free(set.entries.items).
typedef struct {
  size_t size, count;
  ARRAY(DbmBound) entries;
} Zones;

// Valid until the next zones_add.
static inline Dbm zones_at(const Zones *zones, size_t index) {
  return (Dbm){zones->entries.items + index * zones->size * zones->size, zones->size};
}

// The zone must not be one of the set's.
void zones_add(Zones *zones, Dbm zone);

// Cuts in two each zone that the difference passes through.
void zones_split(Zones *zones, Difference difference);

// Takes a zone away, and adds what that removes to `removed`, unless it is NULL.
void zones_subtract(Zones *zones, Dbm zone, Zones *removed);

#endif
