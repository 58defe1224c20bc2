// A wait for another process that is expected to be short. A round of quick episodes takes less
// time than it takes to sleep and wake, so it pays to stay awake while the other is running too.
#ifndef ROY_AST_HANDOVER_H
#define ROY_AST_HANDOVER_H

#include <semaphore.h>
#include <stdbool.h>

// How staying awake has lately turned out. Starts as {0}.
typedef struct {
  unsigned setbacks, rests;
} Handover;

// Takes the semaphore if it is posted very soon. Where that keeps failing, as with a slow simulator
// or a busy machine, it seldom tries.
bool handover_try(Handover *handover, sem_t *semaphore);

#endif
