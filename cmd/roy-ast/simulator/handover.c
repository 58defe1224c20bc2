#include "handover.h"

#include "core/progress.h"

static const double AWAKE_SECONDS = 150e-6;
enum { MOST_SETBACKS = 7 };

bool handover_try(Handover *handover, sem_t *semaphore) {
  if (handover->rests) {
    handover->rests--;
    return false;
  }
  for (const double until = clock_seconds() + AWAKE_SECONDS; clock_seconds() < until;)
    if (sem_trywait(semaphore) == 0) {
      handover->setbacks = 0;
      return true;
    }
  handover->rests = (1U << handover->setbacks) - 1;
  handover->setbacks += handover->setbacks < MOST_SETBACKS;
  return false;
}
