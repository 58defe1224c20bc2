// Confidence intervals for a probability. Runs of unknown outcome widen an interval, so that it
// holds whichever way they would have gone. Nothing in lib/stats allocates.
#ifndef ROY_STATS_INTERVAL_H
#define ROY_STATS_INTERVAL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t yes, no, unknown;
} Tally;

static inline uint64_t tally_runs(Tally tally) { return tally.yes + tally.no + tally.unknown; }

// The tally of the opposite event.
static inline Tally tally_negated(Tally tally) {
  return (Tally){.yes = tally.no, .no = tally.yes, .unknown = tally.unknown};
}

typedef struct {
  double lo, hi;
} Interval;

static inline double interval_width(Interval interval) { return interval.hi - interval.lo; }

// Clopper-Pearson: for a number of runs that did not depend on their outcomes.
Interval interval_exact(Tally tally, double confidence);

// Holds after every run at once, so it may be reported whatever ended the runs.
Interval interval_anytime(Tally tally, double confidence);

// Whether interval_anytime lies wholly below p; far cheaper than finding its ends.
bool interval_anytime_below(Tally tally, double confidence, double p);

#endif
