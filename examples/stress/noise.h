// Normal draws for the simulators here. Any generator will do, provided that the step's seed is all
// that it starts from.
#ifndef NOISE_H
#define NOISE_H

#include <math.h>
#include <stdint.h>

// SplitMix64, scaled to lie between -1 and 1.
static inline double noise_uniform(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return (double)(int64_t)(bits ^ (bits >> 31)) * 0x1p-63;
}

// Marsaglia's polar method.
static inline double noise_normal(uint64_t *state) {
  for (;;) {
    const double u = noise_uniform(state);
    const double v = noise_uniform(state);
    const double square = u * u + v * v;
    if (square > 0 && square < 1)
      return u * sqrt(-2 * log(square) / square);
  }
}

static inline double normal_log_density(double z) { return -0.5 * z * z - 0.9189385332046727; }

#endif
