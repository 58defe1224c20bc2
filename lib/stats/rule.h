// What the stopping rules have in common. The caller keeps a Tally of runs in the order in which
// they were started (completion order biases a rule), and asks the rule after each. That costs one
// comparison until the tally reaches the rule's `next_look`, so runs may be added in batches that
// end there. The caller also sets the limit on runs.
#ifndef ROY_STATS_RULE_H
#define ROY_STATS_RULE_H

#include "stats/interval.h"

typedef enum {
  RULE_RUNNING,
  RULE_DONE,
  RULE_OUT_OF_REACH // too many runs have unknown outcomes
} RuleState;

#endif
