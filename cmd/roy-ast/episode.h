// One run of the simulator: the seeds that go in and the steps that come out. An episode starts as
// {0}, owns its arrays, and is meant to be reused.
#ifndef ROY_AST_EPISODE_H
#define ROY_AST_EPISODE_H

#include "core/buffer.h"
#include "core/memory.h"
#include "core/random.h"

#include <math.h>

enum { MAX_EPISODE_STEPS = 1000000, SEED_BITS = 31 };

// Sets the count of an array whose items own memory, and keep it for reuse. New ones start as {0}.
#define RESIZE_KEEPING(array, wanted)                                                              \
  do {                                                                                             \
    const size_t known = (array).capacity;                                                         \
    RESERVE(array, wanted);                                                                        \
    memset((array).items + known, 0, ((array).capacity - known) * sizeof *(array).items);          \
    (array).count = (wanted);                                                                      \
  } while (0)

typedef ARRAY(uint32_t) Seeds;

typedef struct {
  double logprob;
  double dist; // NaN when the simulator gave none
} Step;

// What a run that ends with this step, and without the event, loses.
static inline double step_miss(Step step) { return isnan(step.dist) ? 0 : step.dist; }

// What one simulator made of the seeds.
typedef struct {
  ARRAY(Step) steps; // up to the first event
  size_t cost;       // steps taken, which is more if it went on after the event
  bool event;
  bool answered;
  Buffer states; // when tracing: for each step, JSON or nothing, and a NUL
} Run;

typedef enum { FIRST, SECOND, SIDES } Side;

typedef struct {
  // The caller chooses the first seeds; the runner adds fresh ones, and drops those not used.
  Seeds seeds;
  size_t limit;  // give up after this many steps; 0 runs to the end
  bool is_check; // run again to compare, so not a new path

  Run runs[SIDES]; // the second, from --against, only where the first fails
  Side side;       // the one to run next
  bool done;

  // Once done:
  bool event;     // the first simulator failed, and the second, if any, did not
  bool whole;     // not cut short by `limit`
  double logprob; // of all the steps
  double reward;
  double likeliest_step;  // the greatest logprob of one
  double closest;         // the least dist; infinite without any
  size_t closest_steps;   // steps up to that one, or all of them
  double closest_logprob; // of those steps
} Episode;

static inline uint32_t seed_draw(Random *random) {
  return (uint32_t)(random_bits(random) >> (64 - SEED_BITS));
}

static inline size_t episode_length(const Episode *episode) {
  return episode->runs[FIRST].steps.count;
}

void seeds_assign(Seeds *seeds, const uint32_t *items, size_t count);

static inline Span seeds_bytes(const Seeds *seeds) {
  return (Span){(const char *)seeds->items, seeds->count * sizeof(uint32_t)};
}

static inline bool seeds_equal(const Seeds *a, const Seeds *b) {
  return span_equal(seeds_bytes(a), seeds_bytes(b));
}

void seeds_insert(Seeds *seeds, size_t place, uint32_t seed);
void seeds_remove(Seeds *seeds, size_t first, size_t count);

// Adds fresh seeds until there are at least `count`.
void seeds_fill(Seeds *seeds, size_t count, Random *random);

// The "seeds" field of a request or a record.
void seeds_put(Buffer *out, const Seeds *seeds);

// Makes the episode a request that starts with these seeds and runs to the end.
void episode_start(Episode *episode, const uint32_t *seeds, size_t count);

// Fills in what follows from the first simulator's steps.
void episode_summarize(Episode *episode);

// Equal for episodes whose steps are the same, whatever their seeds.
uint64_t episode_signature(const Episode *episode);

// Copies a done episode, all but the second run and the states.
void episode_copy(Episode *copy, const Episode *episode);

void run_assign(Run *run, const Step *steps, size_t count);
void run_free(Run *run);
void episode_free(Episode *episode);

// Episodes to run together. Starts as {0}.
typedef ARRAY(Episode) Episodes;

// Sets the count; episodes keep their memory from earlier batches.
void episodes_resize(Episodes *batch, size_t count);
void episodes_free(Episodes *batch);

#endif
