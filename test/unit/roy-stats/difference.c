#include "roy-stats/difference.h"
#include "check.h"
#include "core/memory.h"

enum { MOST = 25 };

static const double GRID[] = {0, 0.005, 0.02, 0.06, 0.1, 0.17, 0.25, 0.33, 0.41, 0.5, 0.7, 0.9, 1};

static double binomial(uint64_t count, uint64_t trials, double p) {
  const double k = (double)count, n = (double)trials;
  return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)) * pow(p, k) * pow(1 - p, n - k);
}

static bool misses(Interval interval, double truth) {
  return interval.lo > truth + 1e-12 || interval.hi < truth - 1e-12;
}

static void check_independent(uint64_t before_runs, uint64_t after_runs) {
  static Interval intervals[MOST + 1][MOST + 1];
  for (uint64_t x = 0; x <= before_runs; x++)
    for (uint64_t y = 0; y <= after_runs; y++)
      intervals[x][y] =
          difference_independent((Tally){x, before_runs - x}, (Tally){y, after_runs - y}, 0.95);
  for (const double *p = GRID; p < GRID + LENGTH(GRID); p++)
    for (const double *q = GRID; q < GRID + LENGTH(GRID); q++) {
      double missed = 0;
      for (uint64_t x = 0; x <= before_runs; x++)
        for (uint64_t y = 0; y <= after_runs; y++)
          if (misses(intervals[x][y], *q - *p))
            missed += binomial(x, before_runs, *p) * binomial(y, after_runs, *q);
      CHECKF(missed <= 0.05, "%g to %g is missed with chance %g", *p, *q, missed);
    }
}

static void independent_intervals_cover_exactly_enough(void) {
  check_independent(5, 5);
  check_independent(3, 25);
  check_independent(12, 12);
}

static void check_paired(uint64_t jobs) {
  static Interval intervals[MOST + 1][MOST + 1];
  for (uint64_t up = 0; up <= jobs; up++)
    for (uint64_t down = 0; up + down <= jobs; down++)
      intervals[up][down] = difference_paired(&(Pairs){{{jobs - up - down, up}, {down}}}, 0.95);
  for (const double *p = GRID; *p < 1; p++)
    for (const double *q = GRID; *q < 1 && *p + *q <= 1; q++) {
      double missed = 0;
      for (uint64_t up = 0; up <= jobs; up++)
        for (uint64_t down = 0; up + down <= jobs; down++)
          if (misses(intervals[up][down], *p - *q))
            missed += binomial(up, jobs, *p) * binomial(down, jobs - up, fmin(1, *q / (1 - *p)));
      CHECKF(missed <= 0.05, "%g up, %g down is missed with chance %g", *p, *q, missed);
    }
}

static void paired_intervals_cover_exactly_enough(void) {
  check_paired(6);
  check_paired(20);
}

// Six changes one way have a two-sided chance of 1/32, and five of 1/16.
static void verdicts_are_those_of_the_exact_tests(void) {
  CHECK(difference_paired(&(Pairs){{{1000, 6}}}, 0.95).lo > 0);
  CHECK(difference_paired(&(Pairs){{{1000, 5}}}, 0.95).lo < 0);
  // 0 of 4 against 4 of 4 has a one-sided chance of 1/70.
  CHECK(difference_independent((Tally){0, 4}, (Tally){4, 0}, 1 - 2.02 / 70).lo > 0);
  CHECK(difference_independent((Tally){0, 4}, (Tally){4, 0}, 1 - 1.98 / 70).lo < 0);
}

static void large_samples_give_the_normal_interval(void) {
  const Interval apart =
      difference_independent((Tally){300000, 700000}, (Tally){200000, 800000}, 0.95);
  CHECK_NEAR(apart.hi, -0.1 + 1.959964 * sqrt(0.37 / 1e6), 3e-6);
  const Interval paired = difference_paired(&(Pairs){{{500000, 100000}, {200000, 200000}}}, 0.95);
  CHECK_NEAR(paired.lo, -0.1 - 1.959964 * sqrt(0.29 / 1e6), 3e-6);
}

static void unknown_outcomes_may_have_gone_either_way(void) {
  const Interval apart = difference_independent((Tally){400000, 500000, 100000},
                                                (Tally){400000, 400000, 200000}, 0.95);
  CHECK_NEAR(apart.lo, 0.4 - 0.5, 0.002);
  CHECK_NEAR(apart.hi, 0.6 - 0.4, 0.002);
  // Before: 0.3 to 0.4. After: 0.4 to 0.6.
  const Interval paired =
      difference_paired(&(Pairs){{{400000, 100000, 100000}, {0, 300000}, {0, 0, 100000}}}, 0.95);
  CHECK_NEAR(paired.lo, 0.4 - 0.4, 0.002);
  CHECK_NEAR(paired.hi, 0.6 - 0.3, 0.002);
}

int main(void) {
  RUN(independent_intervals_cover_exactly_enough);
  RUN(paired_intervals_cover_exactly_enough);
  RUN(verdicts_are_those_of_the_exact_tests);
  RUN(large_samples_give_the_normal_interval);
  RUN(unknown_outcomes_may_have_gone_either_way);
  return checks_done();
}
