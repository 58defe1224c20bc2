// The weights of uniformisation: how much the vector after k jumps counts.
#ifndef ROY_MARKOV_POISSON_H
#define ROY_MARKOV_POISSON_H

#include <stdbool.h>
#include <stdint.h>

// Outside [first, last] the Poisson probabilities add up to less than 1e-300. The tables are made
// when the jumps get that far, which a very long horizon never does.
typedef struct {
  long double mean;
  bool cumulative; // weigh by P(more than k jumps), not by P(k jumps)
  uint64_t first, last;
  long double *weight, *rest;
} Poisson;

Poisson poisson_start(long double mean, bool cumulative);

// The weight of jump k, and in *rest that of all later ones. Their relative error is below that of
// k + 1000 roundings of a double.
double poisson_weight(Poisson *poisson, uint64_t k, double *rest);

void poisson_free(Poisson *poisson);

#endif
