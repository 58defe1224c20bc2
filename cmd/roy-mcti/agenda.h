// Arrivals at joins, earliest first. It is a radix heap, so no arrival may be added that is earlier
// than the last one taken. Starts as {0}.
#ifndef ROY_MCTI_AGENDA_H
#define ROY_MCTI_AGENDA_H

#include "core/memory.h"
#include "roy-mcti/residues.h"

typedef struct {
  Date date;
  uint32_t join;
  uint32_t bridge; // see loops.c; 0 for none
} Arrival;

enum { AGENDA_BUCKETS = 64 };

typedef struct {
  ARRAY(Arrival) buckets[AGENDA_BUCKETS]; // by the highest bit in which a date differs from now
  Date now;
} Agenda;

static inline void agenda_add(Agenda *agenda, Arrival arrival) {
  const uint64_t difference = (uint64_t)(arrival.date ^ agenda->now);
  const int bucket = difference ? 64 - __builtin_clzll(difference) : 0;
  PUSH(agenda->buckets[bucket], arrival);
}

// False when none is left.
bool agenda_take(Agenda *agenda, Arrival *arrival);

void agenda_clear(Agenda *agenda);
void agenda_free(Agenda *agenda);

#endif
