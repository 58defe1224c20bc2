// The pairs of transitions that share a group, belong to different tasks and can coincide.
#ifndef ROY_MCTI_OVERLAPS_H
#define ROY_MCTI_OVERLAPS_H

#include "roy-mcti/system.h"

typedef struct {
  Date date;     // the earliest
  uint32_t a, b; // a belongs to the task that was given first
} Overlap;

typedef ARRAY(Overlap) Overlaps;

// By date, and each pair once. Release with free(overlaps.items).
Overlaps overlaps_of(const System *system);

#endif
