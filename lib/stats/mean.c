#include "stats/mean.h"

#include "stats/distribution.h"

#include <math.h>

void moments_add(Moments *moments, double value) {
  if (moments->count == 0 || value < moments->least)
    moments->least = value;
  if (moments->count == 0 || value > moments->most)
    moments->most = value;
  const long double distance = value - moments->mean;
  moments->mean += distance / (long double)++moments->count;
  moments->squares += distance * (value - moments->mean);
}

double moments_deviation(const Moments *moments) {
  if (moments->count < 2)
    return NAN;
  return (double)sqrtl(moments->squares / (long double)(moments->count - 1));
}

Interval mean_approximate(const Moments *moments, double confidence) {
  if (moments->count < 2)
    return (Interval){-INFINITY, INFINITY};
  const double count = (double)moments->count, mean = (double)moments->mean;
  const double margin =
      student_quantile((1 + confidence) / 2, count - 1) * moments_deviation(moments) / sqrt(count);
  return (Interval){mean - margin, mean + margin};
}

static double bernoulli_divergence(double p, double q) {
  return (p > 0 ? p * log(p / q) : 0) + (p < 1 ? (1 - p) * (log1p(-p) - log1p(-q)) : 0);
}

// Hoeffding (1963), theorem 1: best for few values, or a mean near an end of the range.
static double hoeffding_upper(double mean, double count, double log_odds) {
  double inside = mean, outside = 1;
  for (int step = 0; step < 80; step++) {
    const double middle = (inside + outside) / 2;
    *(count * bernoulli_divergence(mean, middle) > log_odds ? &outside : &inside) = middle;
  }
  return outside;
}

// Maurer and Pontil (2009), theorem 4: best when the values fill little of the range.
static double bernstein_upper(double mean, double variance, double count, double log_odds) {
  const double log_term = log_odds + M_LN2;
  return mean + sqrt(2 * variance * log_term / count) + 7 * log_term / (3 * (count - 1));
}

// For values scaled to [0, 1]. The unknown ones are all taken to be 1.
static double upper_bound(double mean, double squares, double known, double unknown, double risk) {
  const double count = known + unknown, log_odds = log(2 / risk);
  const double highest = fmin(1, (mean * known + unknown) / count);
  const double hoeffding = hoeffding_upper(highest, count, log_odds);
  if (count < 2)
    return hoeffding;
  const double all_squares = squares + (1 - mean) * (1 - mean) * known * unknown / count;
  return fmin(hoeffding, bernstein_upper(highest, all_squares / (count - 1), count, log_odds));
}

Interval mean_guaranteed(const Moments *moments, uint64_t unknown, Interval range,
                         double confidence, bool anytime) {
  if (moments->count == 0)
    return range;
  const double known = (double)moments->count, count = known + (double)unknown;
  // The shares 1 / (n (n + 1)) add up to 1 over all the counts at which the runs might have ended.
  const double risk = (1 - confidence) / 2 / (anytime ? count * (count + 1) : 1);
  const double width = interval_width(range);
  const double mean = (double)((moments->mean - range.lo) / width);
  const double squares = (double)(moments->squares / width / width);
  const double below = 1 - upper_bound(1 - mean, squares, known, (double)unknown, risk);
  const double above = upper_bound(mean, squares, known, (double)unknown, risk);
  return (Interval){range.lo + width * below, fmin(range.hi, range.lo + width * above)};
}
