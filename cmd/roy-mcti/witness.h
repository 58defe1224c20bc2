// A run of a task that takes a given transition at a given date.
#ifndef ROY_MCTI_WITNESS_H
#define ROY_MCTI_WITNESS_H

#include "core/buffer.h"
#include "roy-mcti/schedule.h"

// From this date on, repeated loops are written once, as {"repeat":N,"loop":[...]}.
enum { WITNESS_COMPRESSED_FROM = 1000 };

// Writes the run's transitions as a JSON array. The date must be one of the transition's.
void witness_put(Buffer *out, const char *key, const Schedule *schedule, uint32_t transition,
                 Date date);

#endif
