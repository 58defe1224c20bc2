#include "stats/interval.h"
#include "check.h"
#include "core/random.h"

static double binomial_between(uint64_t least, uint64_t most, uint64_t trials, double p) {
  const double n = (double)trials;
  double sum = 0;
  for (uint64_t count = least; count <= most; count++) {
    const double k = (double)count;
    sum +=
        exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(p) + (n - k) * log1p(-p));
  }
  return sum;
}

static void exact_ends_leave_the_stated_tails(void) {
  Random random = random_stream(1, 0, 0);
  for (int trial = 0; trial < 300; trial++) {
    const Tally tally = {1 + random_below(&random, 200), 1 + random_below(&random, 200),
                         random_below(&random, 5)};
    const Interval interval = interval_exact(tally, 0.9);
    const uint64_t runs = tally_runs(tally);
    CHECK_NEAR(binomial_between(tally.yes, runs, runs, interval.lo), 0.05, 1e-9);
    CHECK_NEAR(binomial_between(0, tally.yes + tally.unknown, runs, interval.hi), 0.05, 1e-9);
  }
}

static void exact_matches_the_closed_form_without_events(void) {
  for (uint64_t runs = 1; runs < 1000000000000000; runs *= 7) {
    const double bound = -expm1(log(0.025) / (double)runs);
    const Interval none = interval_exact((Tally){.no = runs}, 0.95);
    CHECK(none.lo == 0);
    CHECK_NEAR(none.hi / bound, 1, 1e-9);
    const Interval all = interval_exact((Tally){.yes = runs}, 0.95);
    CHECK(all.hi == 1);
    CHECK_NEAR(all.lo, 1 - bound, 1e-15);
  }
}

static void without_outcomes_nothing_is_known(void) {
  const Tally tallies[] = {{0}, {.unknown = 1000}};
  for (size_t i = 0; i < 2; i++) {
    const Interval exact = interval_exact(tallies[i], 0.95);
    const Interval anytime = interval_anytime(tallies[i], 0.95);
    CHECK(exact.lo == 0 && exact.hi == 1 && anytime.lo == 0 && anytime.hi == 1);
  }
}

// With q = p u^2 the prior is uniform in u.
static double mixture_by_quadrature(Tally tally, double p) {
  enum { STEPS = 20000 };
  double sum = 0;
  for (int step = 0; step < STEPS; step++) {
    const double u = (step + 0.5) / STEPS, q = p * u * u;
    sum += pow(q / p, (double)tally.yes) * pow((1 - q) / (1 - p), (double)tally.no);
  }
  return sum / STEPS;
}

static void anytime_ends_are_where_the_mixture_reaches_its_bound(void) {
  const Tally tallies[] = {{0, 50}, {3, 7}, {40, 60}, {10, 990}, {200, 1}};
  for (size_t i = 0; i < sizeof tallies / sizeof *tallies; i++) {
    const Interval interval = interval_anytime(tallies[i], 0.95);
    CHECK_NEAR(mixture_by_quadrature(tallies[i], interval.hi), 40, 0.1);
    if (tallies[i].yes)
      CHECK_NEAR(mixture_by_quadrature(tally_negated(tallies[i]), 1 - interval.lo), 40, 0.1);
  }
}

int main(void) {
  RUN(exact_ends_leave_the_stated_tails);
  RUN(exact_matches_the_closed_form_without_events);
  RUN(without_outcomes_nothing_is_known);
  RUN(anytime_ends_are_where_the_mixture_reaches_its_bound);
  return checks_done();
}
