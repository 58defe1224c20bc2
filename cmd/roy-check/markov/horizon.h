// Queries with a bound on steps or time. They start from the problem's values at the horizon and
// work backwards; fixed states keep theirs.
#ifndef ROY_MARKOV_HORIZON_H
#define ROY_MARKOV_HORIZON_H

#include "core/memory.h"
#include "problem.h"

// With so many steps left, and with more until the next change, the state takes this choice.
typedef struct {
  uint32_t state, choice;
  uint64_t steps_left;
} ChoiceChange;

typedef struct {
  ARRAY(ChoiceChange) changes;
  uint64_t steps; // done so far
} Schedule;

typedef struct {
  double length;      // steps or time
  const bool *wanted; // by state: the values that must be precise; NULL for all
  // By state, or NULL: bounds on values that these approach monotonically. A long horizon can
  // then be cut short.
  const Bounds *limit;
  Schedule *schedule; // gets the optimal choices, with the problem's `choice`; may be NULL
} Horizon;

// Takes steps, in a chain, decision process or game. Gains are collected on each.
void horizon_steps(Problem *problem, const Horizon *horizon, const Effort *effort);

// Lets time pass in a chain of rates, by uniformisation (Jensen). With gains, which are then per
// unit of time, the result is their integral and the values are not read.
void horizon_time(Problem *problem, const Horizon *horizon, const Effort *effort);

#endif
