// Runs until the interval for a probability is no wider than a goal. The confidence holds for the
// rule as a whole, for every p, and also when the caller gives up after a fixed number of runs.
#ifndef ROY_STATS_WIDTH_H
#define ROY_STATS_WIDTH_H

#include "stats/rule.h"

#include <stddef.h>

#define MIN_WIDTH 1e-7

enum { MAX_WIDTH_LOOKS = 400 };

// After `runs` runs the interval is narrow enough if an outcome came up at most `rare` times.
typedef struct {
  uint64_t runs, rare;
} WidthLook;

// Takes milliseconds to make; any number of rules may share one.
typedef struct {
  double width, confidence;
  WidthLook looks[MAX_WIDTH_LOOKS];
  size_t look_count;
} WidthPlan;

// The width is from MIN_WIDTH to 1.
void width_plan(WidthPlan *plan, double width, double confidence);

// The most runs that a rule can take when no outcome is unknown.
static inline uint64_t width_most_runs(const WidthPlan *plan) {
  return plan->looks[plan->look_count - 1].runs;
}

typedef struct {
  const WidthPlan *plan; // borrowed
  RuleState state;
  uint64_t next_look;

  size_t planned; // planned looks taken
  Interval hull;  // of the planned looks at which the rule may have stopped
  bool settled;   // it has stopped at one of them, whatever the unknown outcomes were
  size_t spare;   // spare looks taken
  uint64_t next_spare;
  Interval reached; // in RULE_DONE
} WidthRule;

WidthRule width_start(const WidthPlan *plan);

RuleState width_look(WidthRule *rule, Tally tally);

// The tally must not step over `next_look`.
static inline RuleState width_check(WidthRule *rule, Tally tally) {
  return tally_runs(tally) < rule->next_look ? rule->state : width_look(rule, tally);
}

// The interval to report, in any state, for the tally at which the runs ended.
Interval width_interval(const WidthRule *rule, Tally tally);

#endif
