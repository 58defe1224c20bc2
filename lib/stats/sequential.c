#include "stats/sequential.h"

SequentialTest sequential_start(ClaimRelation relation, double threshold, double confidence) {
  return (SequentialTest){
      .relation = relation, .threshold = threshold, .confidence = confidence, .next_look = 1};
}

static bool shown_below(const SequentialTest *test, Tally tally) {
  return interval_anytime_below(tally, test->confidence, test->threshold);
}

static bool shown_above(const SequentialTest *test, Tally tally) {
  return interval_anytime_below(tally_negated(tally), test->confidence, 1 - test->threshold);
}

// "p >= 0" and "p < 0" need no evidence, and neither do their mirror images at 1.
static bool trivially_above(const SequentialTest *test) {
  return test->threshold <= 0 &&
         (test->relation == CLAIM_AT_LEAST || test->relation == CLAIM_BELOW);
}

static bool trivially_below(const SequentialTest *test) {
  return test->threshold >= 1 && (test->relation == CLAIM_AT_MOST || test->relation == CLAIM_ABOVE);
}

// The unknown outcomes alone are shown to carry p from one side of the threshold to the other.
static bool out_of_reach(const SequentialTest *test, Tally tally) {
  const Tally fewest = {.yes = tally.yes, .no = tally.no + tally.unknown};
  const Tally most = {.yes = tally.yes + tally.unknown, .no = tally.no};
  return tally.unknown && shown_below(test, fewest) && shown_above(test, most);
}

static bool could_decide_within(const SequentialTest *test, Tally tally, uint64_t runs) {
  return shown_below(test, (Tally){tally.yes, tally.no + runs, tally.unknown}) ||
         shown_above(test, (Tally){tally.yes + runs, tally.no, tally.unknown});
}

// How many more runs surely bring no verdict, so that skipping them changes no answer.
static uint64_t runs_without_verdict(const SequentialTest *test, Tally tally) {
  uint64_t safe = 0;
  for (uint64_t runs = 1; runs <= tally_runs(tally) / 8; runs *= 4) {
    if (could_decide_within(test, tally, runs))
      break;
    safe = runs;
  }
  return safe;
}

RuleState sequential_look(SequentialTest *test, Tally tally) {
  const bool below = trivially_below(test) || shown_below(test, tally);
  const bool above = trivially_above(test) || shown_above(test, tally);
  if (below || above) {
    test->state = RULE_DONE;
    test->holds = below == (test->relation == CLAIM_BELOW || test->relation == CLAIM_AT_MOST);
  } else if (out_of_reach(test, tally)) {
    test->state = RULE_OUT_OF_REACH;
  }
  test->next_look = test->state == RULE_RUNNING
                        ? tally_runs(tally) + runs_without_verdict(test, tally) + 1
                        : UINT64_MAX;
  return test->state;
}
