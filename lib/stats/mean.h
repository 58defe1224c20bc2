// The mean of a stream of finite numbers, and intervals for it.
#ifndef ROY_STATS_MEAN_H
#define ROY_STATS_MEAN_H

#include "stats/interval.h"

// Starts as {0}. The extra range of long double keeps the squares of any doubles finite.
typedef struct {
  uint64_t count;
  long double mean, squares; // of the distances from the mean
  double least, most;
} Moments;

void moments_add(Moments *moments, double value);

// The sample standard deviation; NaN for fewer than two values.
double moments_deviation(const Moments *moments);

// Student's interval, which trusts the mean to be about normal. Infinite for a single value.
Interval mean_approximate(const Moments *moments, double confidence);

// Holds for every distribution on the range, whatever the `unknown` further values would have been.
// With `anytime`, it also holds when the values themselves decided how many there are.
Interval mean_guaranteed(const Moments *moments, uint64_t unknown, Interval range,
                         double confidence, bool anytime);

#endif
