#include "poisson.h"

#include "core/memory.h"

#include <math.h>

// By Bernstein's inequality, the tail beyond x is below exp(-x^2 / (2 mean + 2 x / 3)).
Poisson poisson_start(long double mean, bool cumulative) {
  const long double spread = 38 * sqrtl(mean), most = 0x1p62L;
  return (Poisson){.mean = mean,
                   .cumulative = cumulative,
                   .first = mean > spread ? (uint64_t)fminl(mean - spread, most) : 0,
                   .last = (uint64_t)fminl(mean + spread + 500, most)};
}

static void sum_tails(const long double *terms, long double *tails, size_t count) {
  tails[count - 1] = 0;
  for (size_t i = count - 1; i-- > 0;)
    tails[i] = tails[i + 1] + terms[i + 1];
}

// Outwards from the mode, and then scaled to sum to 1 (Fox and Glynn).
static void tabulate(Poisson *poisson) {
  const size_t count = poisson->last - poisson->first + 1;
  const size_t mode = (uint64_t)poisson->mean - poisson->first;
  long double *weight = allocate(count, sizeof *weight), *rest = allocate(count, sizeof *rest);
  long double total = weight[mode] = 1;
  for (size_t i = mode; i > 0; i--)
    total += weight[i - 1] = weight[i] * (long double)(poisson->first + i) / poisson->mean;
  for (size_t i = mode + 1; i < count; i++)
    total += weight[i] = weight[i - 1] * poisson->mean / (long double)(poisson->first + i);
  for (size_t i = 0; i < count; i++)
    weight[i] /= total;
  sum_tails(weight, rest, count);
  if (poisson->cumulative)
    sum_tails(rest, weight, count);
  poisson->weight = poisson->cumulative ? rest : weight;
  poisson->rest = poisson->cumulative ? weight : rest;
}

double poisson_weight(Poisson *poisson, uint64_t k, double *rest) {
  if (k < poisson->first) {
    *rest = poisson->cumulative ? (double)(poisson->mean - (long double)(k + 1)) : 1;
    return poisson->cumulative;
  }
  if (!poisson->weight)
    tabulate(poisson);
  *rest = (double)poisson->rest[k - poisson->first];
  return (double)poisson->weight[k - poisson->first];
}

void poisson_free(Poisson *poisson) {
  free(poisson->weight);
  free(poisson->rest);
}
