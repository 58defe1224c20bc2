#include "stats/distribution.h"

#include <Rmath.h>

enum { LOWER_TAIL = 1, PLAIN = 0, LOGARITHM = 1 };

double normal_quantile(double probability) { return qnorm(probability, 0, 1, LOWER_TAIL, PLAIN); }

double student_quantile(double probability, double degrees) {
  return qt(probability, degrees, LOWER_TAIL, PLAIN);
}

double beta_quantile(double probability, double a, double b) {
  // Close to 1, doubles are too coarse for qbeta's own check, and it warns on standard output.
  if (a > 1000 * b)
    return 1 - qbeta(probability, b, a, !LOWER_TAIL, PLAIN);
  return qbeta(probability, a, b, LOWER_TAIL, PLAIN);
}

double normal_cdf(double x) { return pnorm(x, 0, 1, LOWER_TAIL, PLAIN); }

double beta_cdf(double x, double a, double b) { return pbeta(x, a, b, LOWER_TAIL, PLAIN); }

double binomial_cdf(uint64_t x, uint64_t trials, double p) {
  return pbinom((double)x, (double)trials, p, LOWER_TAIL, PLAIN);
}

double beta_log_density(double x, double a, double b) { return dbeta(x, a, b, LOGARITHM); }
