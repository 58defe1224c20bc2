// Where it is cheap a draw inverts the distribution function, so that changing a parameter moves
// each job's value a little and paired comparisons stay tight.
#include "roy-sample/distribution.h"

#include <Rmath.h>
#include <math.h>

static double clamp(double value, double low, double high) {
  return value < low ? low : value > high ? high : value;
}

// A weighted mean, since high - low may overflow.
static double between(double low, double high, double share) {
  return clamp(low * (1 - share) + high * share, low, high);
}

static double draw_uniform(const Parameters *p, Random *random) {
  return between(p->low, p->high, random_unit(random));
}

static double draw_log_uniform(const Parameters *p, Random *random) {
  return clamp(exp(between(log(p->low), log(p->high), random_unit(random))), p->low, p->high);
}

static double standard_normal(Random *random) { return qnorm(random_unit(random), 0, 1, 1, 0); }

// In logarithms of the lower tail, which keep their precision far from the mean.
static double normal_quantile_within(double low, double high, double share) {
  if (low > -high)
    return -normal_quantile_within(-high, -low, 1 - share);
  const double log_low = pnorm(low, 0, 1, 1, 1);
  const double log_high = pnorm(high, 0, 1, 1, 1);
  return qnorm(log_high + log(share + (1 - share) * exp(log_low - log_high)), 0, 1, 1, 1);
}

static double draw_normal(const Parameters *p, Random *random) {
  const double mean = p->values[0];
  const double sd = p->values[1];
  if (sd == 0 || (isinf(p->low) && isinf(p->high)))
    return mean + sd * standard_normal(random);
  // The quantiles cannot resolve a sliver, across which the density is flat anyway.
  if (p->high - p->low < 1e-8 * sd)
    return draw_uniform(p, random);
  const double z =
      normal_quantile_within((p->low - mean) / sd, (p->high - mean) / sd, random_unit(random));
  return clamp(mean + sd * z, p->low, p->high);
}

static double draw_log_normal(const Parameters *p, Random *random) {
  return exp(p->values[0] + p->values[1] * standard_normal(random));
}

static double draw_exponential(const Parameters *p, Random *random) {
  return random_exponential(random) / p->values[0];
}

static double draw_weibull(const Parameters *p, Random *random) {
  return p->values[1] * pow(random_exponential(random), 1 / p->values[0]);
}

// Marsaglia and Tsang, "A simple method for generating gamma variables", 2000. For shape >= 1.
static double large_gamma(double shape, Random *random) {
  const double d = shape - 1.0 / 3;
  for (;;) {
    const double z = standard_normal(random);
    const double step = z / sqrt(9 * d);
    if (step <= -1)
      continue;
    const double cube = (1 + step) * (1 + step) * (1 + step);
    const double u = random_unit(random);
    if (u < 1 - 0.0331 * z * z * z * z ||
        log(u) < z * z / 2 + d * (3 * log1pmx(step) - step * step * (3 + step)))
      return d * cube;
  }
}

// A logarithm, because with a small shape the variate itself underflows.
static double log_gamma_variate(double shape, Random *random) {
  if (shape >= 1)
    return log(large_gamma(shape, random));
  const double boosted = log(large_gamma(shape + 1, random));
  return boosted - random_exponential(random) / shape;
}

static double draw_gamma(const Parameters *p, Random *random) {
  const double shape = p->values[0];
  return p->values[1] *
         (shape >= 1 ? large_gamma(shape, random) : exp(log_gamma_variate(shape, random)));
}

static double draw_beta(const Parameters *p, Random *random) {
  const double first = log_gamma_variate(p->values[0], random);
  const double second = log_gamma_variate(p->values[1], random);
  return 1 / (1 + exp(second - first));
}

static double draw_triangular(const Parameters *p, Random *random) {
  const double low = p->values[0];
  const double high = p->values[2];
  const double peak = low == high ? 0 : (p->values[1] / 2 - low / 2) / (high / 2 - low / 2);
  const double u = random_unit(random);
  return between(low, high, u < peak ? sqrt(u * peak) : 1 - sqrt((1 - u) * (1 - peak)));
}

static double draw_bernoulli(const Parameters *p, Random *random) {
  return random_unit(random) < p->values[0];
}

static double small_poisson(double mean, Random *random) {
  double left = random_unit(random);
  double mass = exp(-mean);
  unsigned count = 0;
  while (left > mass && mass > 0x1p-60) {
    left -= mass;
    mass *= mean / ++count;
  }
  return count;
}

// Hörmann, "The transformed rejection method for generating Poisson random variables", 1993.
static double large_poisson(double mean, Random *random) {
  const double b = 0.931 + 2.53 * sqrt(mean);
  const double a = -0.059 + 0.02483 * b;
  for (;;) {
    const double u = random_unit(random) - 0.5;
    const double v = random_unit(random);
    const double edge = 0.5 - fabs(u);
    const double count = floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2))
      return count;
    const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (count >= 0 && height <= dpois(count, mean, 0))
      return count;
  }
}

static double draw_poisson(const Parameters *p, Random *random) {
  return (p->values[0] < 10 ? small_poisson : large_poisson)(p->values[0], random);
}

static const char *log_uniform_objection(const Parameters *p) {
  return p->low > 0 ? NULL : "the range must lie above 0";
}

// The furthest that random_unit can take a standard normal and a standard exponential variate.
#define FURTHEST_NORMAL 8.3
#define FURTHEST_EXPONENTIAL 37.0

static const char *overflow_objection(double furthest) {
  return isfinite(furthest) ? NULL : "some values would be too large for a number";
}

static const char *log_normal_objection(const Parameters *p) {
  return isfinite(exp(p->values[0] + FURTHEST_NORMAL * p->values[1]))
             ? NULL
             : "some values would be too large for a number: mu and sigma are the logarithm's";
}

static const char *exponential_objection(const Parameters *p) {
  return overflow_objection(FURTHEST_EXPONENTIAL / p->values[0]);
}

static const char *weibull_objection(const Parameters *p) {
  return overflow_objection(p->values[1] * pow(FURTHEST_EXPONENTIAL, 1 / p->values[0]));
}

static const char *gamma_objection(const Parameters *p) {
  const double shape = p->values[0] + 1;
  return overflow_objection(p->values[1] * shape * pow(1 + FURTHEST_NORMAL / sqrt(6 * shape), 3));
}

static const char *beta_objection(const Parameters *p) {
  return fmin(p->values[0], p->values[1]) >= 1e-300 ? NULL
                                                    : "alpha and beta must be at least 1e-300";
}

// Beyond 37 standard deviations libRmath's quantiles lose digits.
static const char *normal_objection(const Parameters *p) {
  const double distance = fabs(clamp(p->values[0], p->low, p->high) - p->values[0]);
  if (distance > 37 * p->values[1])
    return "the range is over 37 standard deviations from the mean";
  return overflow_objection(fabs(p->values[0]) + distance + FURTHEST_NORMAL * p->values[1]);
}

static const char *triangular_objection(const Parameters *p) {
  const bool ordered = p->values[0] <= p->values[1] && p->values[1] <= p->values[2];
  return ordered ? NULL : "expected min <= mode <= max";
}

static const char *poisson_objection(const Parameters *p) {
  return p->values[0] <= 1e12 ? NULL : "the mean may be at most 1e12";
}

const Distribution distributions[DISTRIBUTION_COUNT] = {
    {"Uniform", {NULL}, {ANY_NUMBER}, RANGE_NEEDED, draw_uniform},
    {"LogUniform", {NULL}, {ANY_NUMBER}, RANGE_NEEDED, draw_log_uniform, log_uniform_objection},
    {"Normal",
     {"mean", "sd"},
     {ANY_NUMBER, NOT_NEGATIVE},
     RANGE_OPTIONAL,
     draw_normal,
     normal_objection},
    {"LogNormal",
     {"mu", "sigma"},
     {ANY_NUMBER, NOT_NEGATIVE},
     RANGE_NONE,
     draw_log_normal,
     log_normal_objection},
    {"Exponential", {"rate"}, {POSITIVE}, RANGE_NONE, draw_exponential, exponential_objection},
    {"Weibull",
     {"shape", "scale"},
     {POSITIVE, POSITIVE},
     RANGE_NONE,
     draw_weibull,
     weibull_objection},
    {"Gamma", {"shape", "scale"}, {POSITIVE, POSITIVE}, RANGE_NONE, draw_gamma, gamma_objection},
    {"Beta", {"alpha", "beta"}, {POSITIVE, POSITIVE}, RANGE_NONE, draw_beta, beta_objection},
    {"Triangular",
     {"min", "mode", "max"},
     {ANY_NUMBER},
     RANGE_NONE,
     draw_triangular,
     triangular_objection},
    {"Bernoulli", {"p"}, {PROBABILITY}, RANGE_NONE, draw_bernoulli},
    {"Poisson", {"mean"}, {NOT_NEGATIVE}, RANGE_NONE, draw_poisson, poisson_objection},
};
