// Tails and quantiles of the standard distributions. Rmath.h defines short macros such as `beta`
// and `sign`, so it is included here alone.
#ifndef ROY_STATS_DISTRIBUTION_H
#define ROY_STATS_DISTRIBUTION_H

#include <stdint.h>

// The value below which the distribution has this probability.
double normal_quantile(double probability);
double student_quantile(double probability, double degrees);
double beta_quantile(double probability, double a, double b);

// The probability of a value no greater than x.
double normal_cdf(double x);
double beta_cdf(double x, double a, double b);
double binomial_cdf(uint64_t x, uint64_t trials, double p);

double beta_log_density(double x, double a, double b);

#endif
