#include "pace.h"

// A step of elimination costs about as much as this many steps of a sweep.
enum { ELIMINATION_COST = 3 };

uint64_t pace_next(Pace *pace, const Bounds *values, size_t count) {
  double doubt = 0;
  for (size_t i = 0; i < count; i++)
    if (values[i].lo < values[i].hi)
      doubt += 1 - values[i].lo / values[i].hi;
  const uint64_t work = pace->sweeps * pace->size;
  pace->hopeless |= pace->sweeps >= 1 << 16 && work >= 1 << 28 && doubt > 0.9 * pace->doubt;
  const bool nearly_done = doubt < lesser(pace->doubt, (double)count) / 100;
  pace->doubt = doubt;
  pace->sweeps *= 4;
  return pace->hopeless ? UINT64_MAX : nearly_done ? 0 : work / ELIMINATION_COST;
}
