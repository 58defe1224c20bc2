// Draws are compared with libRmath's distribution functions, by Kolmogorov's statistic.
#include "check.h"
#include "core/number.h"
#include "roy-sample/job_seed.h"
#include "roy-sample/value.h"

#include <Rmath.h>
#include <stdlib.h>

enum { DRAWS = 40000 };

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static const double *sorted_draws(const char *specification) {
  static double draws[DRAWS];
  Document document;
  Value value = {0};
  Error error;
  Buffer text = {0};
  const bool valid = document_parse(&document, "test", span_of(specification), &error) &&
                     value_read(&value, &document, document.root, &error);
  CHECKF(valid, "%s", error.message);
  for (uint64_t id = 0; valid && id < DRAWS; id++) {
    text.length = 0;
    value_draw(&value, random_stream(1, span_hash(span_of(specification)), id), &text);
    CHECK(number_parse(buffer_span(&text), &draws[id]));
  }
  qsort(draws, DRAWS, sizeof *draws, by_value);
  buffer_free(&text);
  value_free(&value);
  document_free(&document);
  return draws;
}

// `expression` is P(X <= x). A true distribution passes 2.3 but for one time in 20,000.
#define FOLLOWS(specification, expression)                                                         \
  do {                                                                                             \
    const double *const draws = sorted_draws(specification);                                       \
    double gap = 0;                                                                                \
    for (int i = 0; i < DRAWS; i++) {                                                              \
      const double x = draws[i];                                                                   \
      if (i + 1 == DRAWS || draws[i + 1] != x)                                                     \
        gap = fmax(gap, fabs((expression) - (i + 1.0) / DRAWS));                                   \
    }                                                                                              \
    CHECKF(sqrt(DRAWS) * gap < 2.3, "%s is off by %g", specification, gap);                        \
  } while (0)

static double above(double z) { return pnorm(z, 0, 1, 0, 0); }

static void continuous_draws_follow_their_distributions(void) {
  FOLLOWS("{\"Uniform\":[-1,3]}", (x + 1) / 4);
  FOLLOWS("{\"Uniform\":[-1e308,1e308]}", x / 1e308 / 2 + 0.5);
  FOLLOWS("{\"LogUniform\":[1e-3,10]}", (log10(x) + 3) / 4);
  FOLLOWS("{\"Normal\":[10,2]}", pnorm(x, 10, 2, 1, 0));
  FOLLOWS("{\"LogNormal\":[1,0.5]}", plnorm(x, 1, 0.5, 1, 0));
  FOLLOWS("{\"Exponential\":4}", 1 - exp(-4 * x));
  FOLLOWS("{\"Weibull\":[1.5,2]}", pweibull(x, 1.5, 2, 1, 0));
  FOLLOWS("{\"Gamma\":[0.1,3]}", pgamma(x, 0.1, 3, 1, 0));
  FOLLOWS("{\"Gamma\":[1,1]}", 1 - exp(-x));
  FOLLOWS("{\"Gamma\":[1e12,2]}", pgamma(x, 1e12, 2, 1, 0));
  FOLLOWS("{\"Beta\":[2,5]}", pbeta(x, 2, 5, 1, 0));
  FOLLOWS("{\"Beta\":[0.3,0.5]}", pbeta(x, 0.3, 0.5, 1, 0));
  FOLLOWS("{\"Triangular\":[0,1,4]}", x < 1 ? x * x / 4 : 1 - (4 - x) * (4 - x) / 12);
  FOLLOWS("{\"Triangular\":[0,1,1]}", pow(x, 2));
}

static void truncation_keeps_the_shape_even_far_in_a_tail(void) {
  FOLLOWS("{\"Normal\":{\"mean\":1,\"sd\":2,\"range\":[-1,5]}}",
          (above(-1) - above((x - 1) / 2)) / (above(-1) - above(2)));
  FOLLOWS("{\"Normal\":{\"mean\":0,\"sd\":1,\"range\":[30,null]}}", 1 - above(x) / above(30));
  FOLLOWS("{\"Normal\":{\"mean\":0,\"sd\":1,\"range\":[null,-9]}}", above(-x) / above(9));
}

static void discrete_draws_follow_their_distributions(void) {
  FOLLOWS("{\"UniformInt\":[-2,3]}", (x + 3) / 6);
  FOLLOWS("{\"UniformInt\":[-9223372036854775808,9223372036854775807]}", x / 0x1p64 + 0.5);
  // Taking a remainder would make the first third of this range twice as likely.
  FOLLOWS("{\"UniformInt\":[-9223372036854775808,4611686018427387903]}", (x / 0x1p62 + 2) / 3);
  FOLLOWS("{\"Bernoulli\":0.2}", x == 0 ? 0.8 : 1);
  FOLLOWS("{\"Poisson\":3.5}", ppois(x, 3.5, 1, 0));
  FOLLOWS("{\"Poisson\":10}", ppois(x, 10, 1, 0));
  FOLLOWS("{\"Poisson\":1e12}", ppois(x, 1e12, 1, 0));
  FOLLOWS("[1,[2,3]]", x == 1 ? 0.5 : x == 2 ? 0.75 : 1);
  FOLLOWS("{\"Choose\":{\"options\":[1,2,3],\"weights\":[1,0,3]}}", x == 1 ? 0.25 : x == 3 ? 1 : 9);
}

static void both_ends_of_an_integer_range_are_drawn(void) {
  const double *const draws = sorted_draws("{\"UniformInt\":[1,100]}");
  CHECK(draws[0] == 1 && draws[DRAWS - 1] == 100);
}

static void job_seeds_do_not_repeat(void) {
  enum { JOBS = 1 << 19 };
  static double seeds[JOBS];
  const JobSeeds permutation = job_seeds_of(42);
  for (uint64_t i = 0; i < JOBS; i++)
    seeds[i] = job_seed(&permutation, i % 2 ? i : i << 12);
  qsort(seeds, JOBS, sizeof *seeds, by_value);
  for (int i = 1; i < JOBS; i++)
    CHECK(seeds[i - 1] < seeds[i] && fabs(seeds[i] / 0x1p31 - (double)i / JOBS) < 0.005);
}

int main(void) {
  RUN(continuous_draws_follow_their_distributions);
  RUN(truncation_keeps_the_shape_even_far_in_a_tail);
  RUN(discrete_draws_follow_their_distributions);
  RUN(both_ends_of_an_integer_range_are_drawn);
  RUN(job_seeds_do_not_repeat);
  return checks_done();
}
