#include "episode.h"

#include "core/json_write.h"
#include "core/number.h"

#include <math.h>

void seeds_assign(Seeds *seeds, const uint32_t *items, size_t count) {
  RESERVE(*seeds, count);
  if (count)
    memcpy(seeds->items, items, count * sizeof *items);
  seeds->count = count;
}

void seeds_insert(Seeds *seeds, size_t place, uint32_t seed) {
  PUSH(*seeds, seed);
  memmove(seeds->items + place + 1, seeds->items + place,
          (seeds->count - 1 - place) * sizeof(uint32_t));
  seeds->items[place] = seed;
}

void seeds_remove(Seeds *seeds, size_t first, size_t count) {
  seeds->count -= count;
  memmove(seeds->items + first, seeds->items + first + count,
          (seeds->count - first) * sizeof(uint32_t));
}

// SplitMix64 (Steele, Lea and Flood, 2014). Drawing every seed from Philox would take a third as
// long as a quick simulator's steps.
static uint64_t split_mix(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

void seeds_fill(Seeds *seeds, size_t count, Random *random) {
  if (seeds->count >= count)
    return;
  RESERVE(*seeds, count + 1);
  uint64_t state = random_bits(random);
  for (size_t i = seeds->count; i < count; i += 2) {
    const uint64_t bits = split_mix(&state);
    seeds->items[i] = (uint32_t)(bits >> (64 - SEED_BITS));
    seeds->items[i + 1] = (uint32_t)bits >> (32 - SEED_BITS);
  }
  seeds->count = count;
}

void seeds_put(Buffer *out, const Seeds *seeds) {
  put_array(out, "seeds");
  for (size_t i = 0; i < seeds->count; i++) {
    if (i)
      buffer_add_char(out, ',');
    buffer_add_unsigned(out, seeds->items[i]);
  }
  end_array(out);
}

void episode_start(Episode *episode, const uint32_t *seeds, size_t count) {
  seeds_assign(&episode->seeds, seeds, count);
  episode->limit = 0;
}

void episode_summarize(Episode *episode) {
  const Step *const steps = episode->runs[FIRST].steps.items;
  const size_t length = episode_length(episode);
  double logprob = 0;
  double likeliest = -INFINITY;
  double closest = INFINITY;
  double closest_logprob = 0;
  size_t closest_steps = 0;
  for (size_t i = 0; i < length; i++) {
    logprob += steps[i].logprob;
    likeliest = steps[i].logprob > likeliest ? steps[i].logprob : likeliest;
    if (steps[i].dist < closest) {
      closest = steps[i].dist;
      closest_logprob = logprob;
      closest_steps = i + 1;
    }
  }
  episode->logprob = logprob;
  episode->reward = episode->event ? logprob : logprob - step_miss(steps[length - 1]);
  episode->likeliest_step = likeliest;
  episode->closest = closest;
  episode->closest_steps = closest_steps ? closest_steps : length;
  episode->closest_logprob = closest_steps ? closest_logprob : logprob;
}

uint64_t episode_signature(const Episode *episode) {
  const Run *const run = &episode->runs[FIRST];
  const Span bytes = {(const char *)run->steps.items, run->steps.count * sizeof(Step)};
  return span_hash(bytes) + 2 * (uint64_t)run->event + episode->event;
}

void episode_copy(Episode *copy, const Episode *episode) {
  const Episode own = *copy;
  *copy = *episode;
  copy->seeds = own.seeds;
  copy->runs[FIRST] = own.runs[FIRST];
  copy->runs[SECOND] = own.runs[SECOND];
  seeds_assign(&copy->seeds, episode->seeds.items, episode->seeds.count);
  run_assign(&copy->runs[FIRST], episode->runs[FIRST].steps.items, episode_length(episode));
}

void run_assign(Run *run, const Step *steps, size_t count) {
  RESERVE(run->steps, count);
  memcpy(run->steps.items, steps, count * sizeof(Step));
  run->steps.count = count;
}

void run_free(Run *run) {
  free(run->steps.items);
  buffer_free(&run->states);
}

void episode_free(Episode *episode) {
  free(episode->seeds.items);
  run_free(&episode->runs[FIRST]);
  run_free(&episode->runs[SECOND]);
}

void episodes_resize(Episodes *batch, size_t count) { RESIZE_KEEPING(*batch, count); }

void episodes_free(Episodes *batch) {
  for (size_t i = 0; i < batch->capacity; i++)
    episode_free(&batch->items[i]);
  free(batch->items);
}
