// The probability of the event, within the runner's budget.
#ifndef ROY_AST_ESTIMATE_H
#define ROY_AST_ESTIMATE_H

#include "../runner.h"
#include "stats/interval.h"

typedef struct {
  // When not, only interval.hi says anything.
  bool resolved;
  double p, relative_error;
  Interval interval;

  size_t levels; // of splitting; 0 for plain sampling
  Tally plain;   // the independent samples among the runs
} Estimate;

Estimate estimate_event(Runner *runner, double confidence);

#endif
