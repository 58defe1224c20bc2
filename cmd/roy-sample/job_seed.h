// A job's input.seed: a permutation of the 31-bit numbers that the campaign's seed picks, applied
// to the job's id. Independent draws would repeat a seed within some 50,000 jobs.
#ifndef ROY_SAMPLE_JOB_SEED_H
#define ROY_SAMPLE_JOB_SEED_H

#include "core/random.h"

enum { JOB_SEED_ROUNDS = 4 };

typedef struct {
  uint32_t keys[JOB_SEED_ROUNDS];
} JobSeeds;

static inline JobSeeds job_seeds_of(uint64_t campaign) {
  Random random = random_stream(campaign, 0, 0);
  JobSeeds seeds;
  for (int round = 0; round < JOB_SEED_ROUNDS; round++)
    seeds.keys[round] = (uint32_t)random_bits(&random);
  return seeds;
}

// Adding, multiplying by an odd number and folding the high bits down are each invertible.
static inline uint32_t job_seed(const JobSeeds *seeds, uint64_t id) {
  uint32_t bits = (uint32_t)id;
  for (int round = 0; round < JOB_SEED_ROUNDS; round++) {
    bits = ((bits + seeds->keys[round]) * 0x9e3779b1U) & INT32_MAX;
    bits ^= bits >> 15;
  }
  return bits;
}

#endif
