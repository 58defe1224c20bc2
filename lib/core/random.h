// Counter-based random numbers (Philox 4x64). A stream is a pure function of its three labels, so
// work can be split in any way and still give the same bytes.
#ifndef ROY_CORE_RANDOM_H
#define ROY_CORE_RANDOM_H

#include <stdint.h>

typedef struct {
  uint64_t seed, purpose, index, block;
  uint64_t words[4];
  unsigned left;
} Random;

static inline Random random_stream(uint64_t seed, uint64_t purpose, uint64_t index) {
  return (Random){.seed = seed, .purpose = purpose, .index = index};
}

void random_refill(Random *random);

static inline uint64_t random_bits(Random *random) {
  if (random->left == 0)
    random_refill(random);
  return random->words[--random->left];
}

// Uniform, and never exactly 0 or 1.
static inline double random_unit(Random *random) {
  return ((double)(random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

// Unbiased, from 0 to bound - 1. A bound of 0 stands for 2^64.
uint64_t random_below(Random *random, uint64_t bound);

double random_normal(Random *random);
double random_exponential(Random *random);

// Short enough to survive tools that hold numbers as doubles.
uint64_t random_unpredictable_seed(void);

#endif
