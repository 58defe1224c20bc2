#include "stats/mean.h"
#include "check.h"
#include "core/random.h"
#include "roy-stats/quantiles.h"

static void few_values_give_exact_quantiles(void) {
  const double values[] = {7, -1, 1e300, 0, 3};
  Quantiles quantiles = {0};
  for (size_t i = 0; i < LENGTH(values); i++)
    quantiles_add(&quantiles, values[i]);
  CHECK(quantiles_at(&quantiles, 0) == -1 && quantiles_at(&quantiles, 1) == 1e300);
  CHECK(quantiles_at(&quantiles, 0.5) == 3 && quantiles_at(&quantiles, 0.625) == 5);
  quantiles_free(&quantiles);
}

static void many_values_give_close_ranks_in_any_order(void) {
  enum { COUNT = 300007 };
  const uint64_t steps[] = {1, COUNT - 1, 7919};
  for (size_t i = 0; i < LENGTH(steps); i++) {
    Quantiles quantiles = {0};
    for (uint64_t j = 0; j < COUNT; j++)
      quantiles_add(&quantiles, (double)(j * steps[i] % COUNT) - 1000);
    for (int percent = 1; percent < 100; percent += 14)
      CHECK_NEAR((quantiles_at(&quantiles, percent / 100.0) + 1000) / COUNT, percent / 100.0, 3e-4);
    CHECK(quantiles.count <= 6);
    quantiles_free(&quantiles);
  }
}

// From tables of Student's distribution: 2.776445 for four degrees of freedom.
static void the_approximate_interval_is_students(void) {
  Moments moments = {0};
  for (int value = 1; value <= 5; value++)
    moments_add(&moments, 1e9 + value);
  CHECK_NEAR(moments_deviation(&moments), sqrt(2.5), 1e-9);
  CHECK_NEAR(mean_approximate(&moments, 0.95).hi, 1e9 + 3 + 2.776445 * sqrt(0.5), 1e-5);
}

// A rare large value is what defeats Student's interval.
static void the_guaranteed_interval_holds_for_skewed_values(void) {
  Random random = random_stream(1, 0, 0);
  const double chances[] = {0.002, 0.02, 0.5};
  for (size_t i = 0; i < LENGTH(chances); i++) {
    const double truth = 1 + 100 * chances[i];
    int missed = 0;
    for (int trial = 0; trial < 400; trial++) {
      Moments moments = {0};
      for (int run = 0; run < 200; run++)
        moments_add(&moments, 2 * random_unit(&random) + 100 * (random_unit(&random) < chances[i]));
      const Interval interval = mean_guaranteed(&moments, 0, (Interval){0, 102}, 0.95, false);
      missed += interval.lo > truth || interval.hi < truth;
      CHECK(interval_width(interval) < 25);
    }
    CHECK(missed <= 20);
  }
}

static void unknown_values_may_lie_at_either_end(void) {
  Moments moments = {0};
  for (int run = 0; run < 90000; run++)
    moments_add(&moments, 5);
  const Interval interval = mean_guaranteed(&moments, 10000, (Interval){0, 10}, 0.95, false);
  CHECK(interval.lo < 4.5 && interval.lo > 4.4 && interval.hi > 5.5 && interval.hi < 5.6);
}

int main(void) {
  RUN(few_values_give_exact_quantiles);
  RUN(many_values_give_close_ranks_in_any_order);
  RUN(the_approximate_interval_is_students);
  RUN(the_guaranteed_interval_holds_for_skewed_values);
  RUN(unknown_values_may_lie_at_either_end);
  return checks_done();
}
