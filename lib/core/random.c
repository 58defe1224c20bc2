#include "core/random.h"

#include <Random123/philox.h>
#include <math.h>
#include <string.h>
#include <sys/random.h>

void random_refill(Random *random) {
  const philox4x64_key_t key = {{random->seed, random->purpose}};
  const philox4x64_ctr_t counter = {{random->index, random->block++, 0, 0}};
  const philox4x64_ctr_t words = philox4x64(counter, key);
  memcpy(random->words, words.v, sizeof random->words);
  random->left = 4;
}

// Lemire, "Fast random integer generation in an interval", 2019.
uint64_t random_below(Random *random, uint64_t bound) {
  if (bound == 0)
    return random_bits(random);
  for (;;) {
    const __uint128_t product = (__uint128_t)random_bits(random) * bound;
    const uint64_t low = (uint64_t)product;
    if (low >= bound || low >= (0 - bound) % bound)
      return (uint64_t)(product >> 64);
  }
}

// Marsaglia's polar method.
double random_normal(Random *random) {
  for (;;) {
    const double x = 2 * random_unit(random) - 1;
    const double y = 2 * random_unit(random) - 1;
    const double square = x * x + y * y;
    if (square < 1)
      return x * sqrt(-2 * log(square) / square);
  }
}

double random_exponential(Random *random) { return -log(random_unit(random)); }

uint64_t random_unpredictable_seed(void) {
  uint64_t seed = 0;
  while (getrandom(&seed, sizeof seed, 0) < 0)
    continue;
  return seed >> 16;
}
