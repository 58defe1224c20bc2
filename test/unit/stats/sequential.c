#include "stats/sequential.h"
#include "check.h"
#include "core/random.h"
#include "walk.h"

enum { HORIZON = 3000 };

typedef struct {
  double said_true, said_false;
} Chances;

static bool decides(double threshold, uint64_t yes, uint64_t runs, bool verdict) {
  SequentialTest test = sequential_start(CLAIM_BELOW, threshold, 0.95);
  return sequential_look(&test, (Tally){yes, runs - yes}) == RULE_DONE && test.holds == verdict;
}

// After n runs, "p < threshold" is true below trues[n] yeses and false from falses[n] on.
typedef struct {
  uint64_t trues[HORIZON + 1], falses[HORIZON + 1];
} Boundaries;

static void find_boundaries(double threshold, Boundaries *boundaries) {
  uint64_t low = 0, high = 1;
  for (uint64_t runs = 1; runs <= HORIZON; runs++) {
    while (decides(threshold, low, runs, true))
      low++;
    while (high <= runs && !decides(threshold, high, runs, false))
      high++;
    boundaries->trues[runs] = low;
    boundaries->falses[runs] = high;
  }
}

static Chances exact_chances(const Boundaries *boundaries, double p) {
  Chances chances = {0};
  Walk walk = walk_start(p, HORIZON);
  while (walk.runs < HORIZON) {
    walk_step(&walk);
    for (uint64_t yes = walk.first; yes <= walk.last; yes++) {
      const bool low = yes < boundaries->trues[walk.runs];
      if (low || yes >= boundaries->falses[walk.runs]) {
        *(low ? &chances.said_true : &chances.said_false) += walk.mass[yes];
        walk.mass[yes] = 0;
      }
    }
  }
  free(walk.mass);
  return chances;
}

static void wrong_verdicts_are_rare_however_close_p_is(void) {
  static Boundaries boundaries;
  const double thresholds[] = {0.01, 0.2, 0.5, 0.97};
  const double shifts[] = {0, 1e-6, 0.003, 0.03, 0.3};
  for (size_t i = 0; i < LENGTH(thresholds); i++) {
    const double threshold = thresholds[i], room = fmin(threshold, 1 - threshold);
    find_boundaries(threshold, &boundaries);
    for (size_t j = 0; j < LENGTH(shifts); j++) {
      CHECK(exact_chances(&boundaries, threshold + room * shifts[j]).said_true <= 0.025);
      CHECK(exact_chances(&boundaries, threshold - room * shifts[j]).said_false <= 0.025);
    }
    CHECK(exact_chances(&boundaries, threshold - room * 0.9).said_true > 0.99);
    CHECK(exact_chances(&boundaries, fmin(1, threshold + room * 1.5)).said_false > 0.9);
  }
}

static void add_run(Tally *tally, Random *random, double yes, double unknown) {
  const double draw = random_unit(random);
  ++*(draw < yes ? &tally->yes : draw < yes + unknown ? &tally->unknown : &tally->no);
}

static void skipping_looks_delays_no_verdict(void) {
  Random random = random_stream(4, 0, 0);
  for (int trial = 0; trial < 100; trial++) {
    const double threshold = 0.02 + 0.6 * random_unit(&random);
    const double p = threshold * (trial % 2 ? 0.75 : 1.25);
    SequentialTest test = sequential_start(CLAIM_AT_LEAST, threshold, 0.95);
    for (Tally tally = {0}; test.state == RULE_RUNNING;) {
      add_run(&tally, &random, p, 0.001);
      const bool excluded = interval_anytime_below(tally, 0.95, threshold) ||
                            interval_anytime_below(tally_negated(tally), 0.95, 1 - threshold);
      REQUIRE((sequential_check(&test, tally) == RULE_DONE) == excluded);
    }
  }
}

static void unknown_runs_count_against_either_verdict(void) {
  Random random = random_stream(5, 0, 0);
  for (int trial = 0; trial < 50; trial++) {
    SequentialTest test = sequential_start(CLAIM_BELOW, 0.1, 0.999);
    Tally tally = {0};
    do
      add_run(&tally, &random, 0.05, 0.1);
    while (sequential_check(&test, tally) == RULE_RUNNING && tally_runs(tally) < 20000);
    CHECK(test.state == RULE_OUT_OF_REACH);
  }
}

static int verdict_on(ClaimRelation relation, double threshold, Tally tally) {
  SequentialTest test = sequential_start(relation, threshold, 0.95);
  return sequential_check(&test, tally) == RULE_DONE ? test.holds : -1;
}

static void thresholds_of_0_and_1_mean_what_they_say(void) {
  const Tally never = {.no = 100000}, once = {1, 100000};
  CHECK(verdict_on(CLAIM_AT_MOST, 0, never) == -1 && verdict_on(CLAIM_ABOVE, 0, never) == -1);
  CHECK(verdict_on(CLAIM_AT_MOST, 0, once) == 0 && verdict_on(CLAIM_ABOVE, 0, once) == 1);
  CHECK(verdict_on(CLAIM_BELOW, 0, never) == 0 && verdict_on(CLAIM_AT_LEAST, 0, never) == 1);
  CHECK(verdict_on(CLAIM_AT_LEAST, 1, tally_negated(never)) == -1);
  CHECK(verdict_on(CLAIM_AT_LEAST, 1, tally_negated(once)) == 0);
  CHECK(verdict_on(CLAIM_AT_MOST, 1, tally_negated(never)) == 1);
}

int main(void) {
  RUN(wrong_verdicts_are_rare_however_close_p_is);
  RUN(skipping_looks_delays_no_verdict);
  RUN(unknown_runs_count_against_either_verdict);
  RUN(thresholds_of_0_and_1_mean_what_they_say);
  return checks_done();
}
