// Proven bounds on a number that is not negative. The solvers only add, multiply and divide such
// numbers, so each rounding is a small relative error, and widening by their count is a proof.
#ifndef ROY_MARKOV_BOUNDS_H
#define ROY_MARKOV_BOUNDS_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
  double lo, hi;
} Bounds;

// Two numbers that go through the same arithmetic, in one register.
typedef double Pair __attribute__((vector_size(16)));

// Covers underflow, where errors stop being relative.
#define BOUNDS_TINY 1e-290
// A gap this small counts as closed, whatever the value.
#define BOUNDS_NEGLIGIBLE 1e-270

// fmin and fmax are calls, for the sake of NaN.
static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }

static inline Bounds bounds_exactly(double value) { return (Bounds){value, value}; }

// The relative error of a weighted mean of `terms` numbers, with room for the last digits of the
// weights themselves.
static inline double rounding_slack(size_t terms) { return (double)(terms + 6) * DBL_EPSILON; }

static inline Bounds bounds_widen(Bounds bounds, double relative) {
  const double lo = bounds.lo * (1 - relative);
  return (Bounds){lo > BOUNDS_TINY ? lo : 0, bounds.hi * (1 + relative) + BOUNDS_TINY};
}

static inline Bounds bounds_intersect(Bounds a, Bounds b) {
  return (Bounds){greater(a.lo, b.lo), lesser(a.hi, b.hi)};
}

static inline Bounds bounds_hull(Bounds a, Bounds b) {
  return (Bounds){lesser(a.lo, b.lo), greater(a.hi, b.hi)};
}

static inline bool bounds_within(Bounds bounds, double precision) {
  return bounds.lo == bounds.hi ||
         bounds.hi - bounds.lo <= precision * fabs(bounds.lo) + BOUNDS_NEGLIGIBLE;
}

// The relative gap. It leaves out well more than a negligible one, which would otherwise make a
// tiny value look imprecise, and with it all that the value is added to.
static inline double bounds_gap(Bounds bounds) {
  const double excess = bounds.hi - bounds.lo - 1e12 * BOUNDS_NEGLIGIBLE;
  return excess > 0 ? excess / bounds.lo : 0;
}

#endif
