// The exact distribution of the number of yeses among the runs that have not been stopped.
#ifndef ROY_TEST_WALK_H
#define ROY_TEST_WALK_H

#include "core/memory.h"

#include <stdint.h>

typedef struct {
  double p;
  double *mass; // by number of yeses; negligible outside first..last
  uint64_t runs, first, last;
} Walk;

static inline Walk walk_start(double p, uint64_t most_runs) {
  const Walk walk = {.p = p, .mass = allocate(most_runs + 2, sizeof(double))};
  walk.mass[0] = 1;
  return walk;
}

static inline void walk_step(Walk *walk) {
  double *const mass = walk->mass;
  walk->runs++;
  for (uint64_t yes = ++walk->last; yes > walk->first; yes--)
    mass[yes] = mass[yes] * (1 - walk->p) + mass[yes - 1] * walk->p;
  mass[walk->first] *= 1 - walk->p;
  while (walk->first < walk->last && mass[walk->first] < 1e-13)
    mass[walk->first++] = 0;
  while (walk->first < walk->last && mass[walk->last] < 1e-13)
    mass[walk->last--] = 0;
}

#endif
