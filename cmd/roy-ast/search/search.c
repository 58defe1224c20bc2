#include "search.h"

#include "anneal.h"
#include "archive.h"

#include <math.h>

typedef enum { SOURCE_PLAIN, SOURCE_ARCHIVE, SOURCE_ANNEALER } Source;

enum { OPENING_SAMPLES = 8, OVERLAP_AFTER = 2500 };
static const double PLAIN_SHARE = 0.04;
static const double LEAST_SHARE = 0.2;
static const double CREDIT_DECAY = 0.85;

typedef struct {
  Source source;
  size_t prefix;   // from the archive
  Attempt attempt; // from the annealer
} Origin;

typedef struct {
  Episodes episodes;
  ARRAY(Origin) origins;
} Round;

typedef struct {
  Runner *runner;
  uint64_t iterations; // left
  Random random;
  Terrain terrain;
  Archive *archive;
  Annealer annealer;
  Round rounds[MAX_OPEN_REQUESTS];

  // The annealer needs a seed to mean much the same wherever it stands, and the archive does not.
  // Whichever has lately set the records gets more of the work.
  double annealer_credit;

  double usual_length; // of recent episodes
} Hybrid;

void search_next_batch(const Runner *runner, uint64_t *iterations, Episodes *batch) {
  const size_t size = runner_batch_size(runner);
  episodes_resize(batch, size < *iterations ? size : *iterations);
  *iterations -= batch->count;
  for (size_t i = 0; i < batch->count; i++)
    episode_start(&batch->items[i], NULL, 0);
}

void search_random(Runner *runner, uint64_t iterations) {
  Episodes batch = {0};
  do
    search_next_batch(runner, &iterations, &batch);
  while (runner_run(runner, batch.items, batch.count) && iterations);
  episodes_free(&batch);
}

static Source choose_source(Hybrid *hybrid) {
  const double plain =
      terrain_chance_to_finish(&hybrid->terrain, (size_t)hybrid->usual_length, PLAIN_SHARE);
  const double draw = (random_unit(&hybrid->random) - plain) / (1 - plain);
  if (hybrid->terrain.episodes < OPENING_SAMPLES || draw < 0)
    return SOURCE_PLAIN;
  const double share = LEAST_SHARE + (1 - 2 * LEAST_SHARE) * hybrid->annealer_credit;
  return draw < share ? SOURCE_ANNEALER : SOURCE_ARCHIVE;
}

static void propose(Hybrid *hybrid, Round *round) {
  search_next_batch(hybrid->runner, &hybrid->iterations, &round->episodes);
  RESERVE(round->origins, round->episodes.count);
  archive_prepare(hybrid->archive);
  annealer_prepare(&hybrid->annealer, hybrid->archive, &hybrid->random);
  for (size_t i = 0; i < round->episodes.count; i++) {
    Episode *const episode = &round->episodes.items[i];
    Origin *const origin = &round->origins.items[i];
    origin->source = choose_source(hybrid);
    if (origin->source == SOURCE_ARCHIVE)
      archive_propose(hybrid->archive, &hybrid->random, episode);
    else if (origin->source == SOURCE_ANNEALER)
      origin->attempt = annealer_propose(&hybrid->annealer, &hybrid->random, episode);
    origin->prefix = origin->source == SOURCE_ARCHIVE ? episode->seeds.count : 0;
  }
  runner_submit(hybrid->runner, round->episodes.items, round->episodes.count);
}

static void absorb(Hybrid *hybrid, const Episode *episode, const Origin *origin) {
  const bool annealed = origin->source == SOURCE_ANNEALER;
  if (terrain_observe(&hybrid->terrain, episode) && origin->source != SOURCE_PLAIN)
    hybrid->annealer_credit =
        CREDIT_DECAY * hybrid->annealer_credit + (1 - CREDIT_DECAY) * annealed;
  hybrid->usual_length += ((double)episode_length(episode) - hybrid->usual_length) / 64;
  archive_absorb(hybrid->archive, episode, origin->prefix);
  if (annealed)
    annealer_absorb(&hybrid->annealer, &origin->attempt, episode, &hybrid->random);
}

// At first each round waits for the one before. Later, when each teaches little, one is prepared
// while others run.
static void run_rounds(Hybrid *hybrid) {
  Runner *const runner = hybrid->runner;
  for (size_t started = 0, ended = 0;; ended++) {
    const size_t abreast =
        (size_t)fmin(1 + (double)runner->episodes / OVERLAP_AFTER, MAX_OPEN_REQUESTS);
    for (; started < ended + abreast; started++)
      propose(hybrid, &hybrid->rounds[started % LENGTH(hybrid->rounds)]);
    const Round *const round = &hybrid->rounds[ended % LENGTH(hybrid->rounds)];
    const Episodes *const episodes = &round->episodes;
    if (!episodes->count || !runner_await(runner, episodes->items, episodes->count))
      return;
    for (size_t i = 0; i < episodes->count; i++)
      absorb(hybrid, &episodes->items[i], &round->origins.items[i]);
  }
}

static void round_free(Round *round) {
  episodes_free(&round->episodes);
  free(round->origins.items);
}

void search_hybrid(Runner *runner, uint64_t iterations) {
  Hybrid hybrid = {.runner = runner,
                   .iterations = iterations,
                   .random = random_stream(runner->seed, STREAM_METHOD, 0),
                   .terrain = terrain_unknown(),
                   .annealer_credit = 0.5};
  hybrid.archive = archive_new(&hybrid.terrain);
  hybrid.annealer.terrain = &hybrid.terrain;
  run_rounds(&hybrid);
  for (size_t i = 0; i < LENGTH(hybrid.rounds); i++)
    round_free(&hybrid.rounds[i]);
  annealer_free(&hybrid.annealer);
  archive_free(hybrid.archive);
  terrain_free(&hybrid.terrain);
}
