// Arithmetic on simulated time that keeps decimals exact: three delays of 0.1 end at 0.3.
#ifndef ROY_MODEL_MOMENTS_H
#define ROY_MODEL_MOMENTS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// NaN unless the time has at most six decimals.
static inline double moment_millionths(double time) {
  if (!(fabs(time) < 1e9))
    return NAN;
  const double millionths = (double)(int64_t)(time * 1e6 + copysign(0.5, time));
  return millionths / 1e6 == time ? millionths : NAN;
}

// False, leaving `sum` alone, unless both have at most six decimals.
static inline bool moment_add_decimals(double time, double delay, double *sum) {
  const double second = moment_millionths(delay);
  const double millionths = isnan(second) ? second : moment_millionths(time) + second;
  if (isnan(millionths))
    return false;
  *sum = millionths / 1e6;
  return true;
}

// Other sums carry their rounding error on to the next one (Kahan, 1965), so that none builds up.
static inline double moment_after(double time, double delay, double *lost) {
  double sum = time + delay;
  if (delay == 0 || isinf(sum) || moment_add_decimals(time, delay, &sum))
    return sum;
  const double owed = delay + *lost > 0 ? delay + *lost : 0;
  sum = time + owed;
  *lost = owed - (sum - time);
  return sum;
}

#endif
