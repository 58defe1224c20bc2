// An anytime-valid test of a claim such as "p < 0.01", with no indifference region. It decides when
// interval_anytime first excludes the threshold, so runs of unknown outcome count against either
// verdict, and a verdict is wrong with probability at most (1 - confidence) / 2.
#ifndef ROY_STATS_SEQUENTIAL_H
#define ROY_STATS_SEQUENTIAL_H

#include "stats/rule.h"

typedef enum { CLAIM_BELOW, CLAIM_AT_MOST, CLAIM_ABOVE, CLAIM_AT_LEAST } ClaimRelation;

typedef struct {
  ClaimRelation relation;
  double threshold, confidence;
  RuleState state;
  bool holds; // the verdict, in RULE_DONE
  uint64_t next_look;
} SequentialTest;

// The threshold is from 0 to 1.
SequentialTest sequential_start(ClaimRelation relation, double threshold, double confidence);

RuleState sequential_look(SequentialTest *test, Tally tally);

static inline RuleState sequential_check(SequentialTest *test, Tally tally) {
  return tally_runs(tally) < test->next_look ? test->state : sequential_look(test, tally);
}

#endif
