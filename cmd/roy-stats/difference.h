// Intervals for the change in a probability, after less before. They are melded from
// Clopper-Pearson intervals (Fay, Proschan and Brittain, 2015), so they exclude 0 when Fisher's
// exact test or, for pairs, the sign test rejects. They hold whichever way the runs of unknown
// outcome would have gone.
#ifndef ROY_STATS_DIFFERENCE_H
#define ROY_STATS_DIFFERENCE_H

#include "stats/interval.h"

typedef enum { OUTCOME_NO, OUTCOME_YES, OUTCOME_UNKNOWN, OUTCOME_COUNT } Outcome;

static inline void tally_add(Tally *tally, Outcome outcome) {
  tally->no += outcome == OUTCOME_NO;
  tally->yes += outcome == OUTCOME_YES;
  tally->unknown += outcome == OUTCOME_UNKNOWN;
}

// Jobs that ran on both sides, by their outcome before and then after.
typedef struct {
  uint64_t count[OUTCOME_COUNT][OUTCOME_COUNT];
} Pairs;

Interval difference_independent(Tally before, Tally after, double confidence);
Interval difference_paired(const Pairs *pairs, double confidence);

#endif
