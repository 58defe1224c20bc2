// Nobody can tell beforehand whether iteration or elimination will finish first, so they take turns
// with budgets that grow. The pace also notices when iteration has no hope.
#ifndef ROY_MARKOV_PACE_H
#define ROY_MARKOV_PACE_H

#include "bounds.h"

#include <stdint.h>

typedef struct {
  uint64_t size;   // the work of one sweep
  uint64_t sweeps; // for this turn
  double doubt;    // after the last turn
  bool hopeless;
} Pace;

static inline Pace pace_start(uint64_t size) { return (Pace){size, 128, INFINITY, false}; }

// Ends a turn of iteration that left these bounds. Returns the work that elimination may now do.
uint64_t pace_next(Pace *pace, const Bounds *values, size_t count);

#endif
