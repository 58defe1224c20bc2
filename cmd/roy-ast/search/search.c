#include "search.h"

#include "anneal.h"
#include "archive.h"

#include <math.h>

typedef enum { SOURCE_PLAIN, SOURCE_ARCHIVE, SOURCE_ANNEALER } Source;

enum { OPENING_SAMPLES = 8 };
static const double PLAIN_SHARE = 0.04;
static const double LEAST_SHARE = 0.2;
static const double CREDIT_DECAY = 0.85;

typedef struct {
  Random random;
  Terrain terrain;
  Archive *archive;
  Annealer annealer;
  ARRAY(Source) sources; // of the episodes in the batch

  // The annealer needs a seed to mean much the same wherever it stands, and the archive does not.
  // Whichever has lately set the records gets more of the work.
  double annealer_credit;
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
  if (hybrid->terrain.episodes < OPENING_SAMPLES || random_unit(&hybrid->random) < PLAIN_SHARE)
    return SOURCE_PLAIN;
  const double share = LEAST_SHARE + (1 - 2 * LEAST_SHARE) * hybrid->annealer_credit;
  return random_unit(&hybrid->random) < share ? SOURCE_ANNEALER : SOURCE_ARCHIVE;
}

static void propose(Hybrid *hybrid, Episodes *batch) {
  RESERVE(hybrid->sources, batch->count);
  archive_prepare(hybrid->archive);
  annealer_prepare(&hybrid->annealer, hybrid->archive, &hybrid->random);
  for (size_t i = 0; i < batch->count; i++) {
    const Source source = choose_source(hybrid);
    hybrid->sources.items[i] = source;
    if (source == SOURCE_ARCHIVE)
      archive_propose(hybrid->archive, &hybrid->random, &batch->items[i]);
    else if (source == SOURCE_ANNEALER)
      annealer_propose(&hybrid->annealer, &hybrid->random, &batch->items[i]);
  }
}

static void absorb(Hybrid *hybrid, const Episode *episode, Source source) {
  if (terrain_observe(&hybrid->terrain, episode) && source != SOURCE_PLAIN)
    hybrid->annealer_credit =
        CREDIT_DECAY * hybrid->annealer_credit + (1 - CREDIT_DECAY) * (source == SOURCE_ANNEALER);
  archive_absorb(hybrid->archive, episode);
  if (source == SOURCE_ANNEALER)
    annealer_absorb(&hybrid->annealer, &hybrid->random, episode);
}

void search_hybrid(Runner *runner, uint64_t iterations) {
  Hybrid hybrid = {.random = random_stream(runner->seed, STREAM_METHOD, 0),
                   .terrain = terrain_unknown(),
                   .annealer_credit = 0.5};
  hybrid.archive = archive_new(&hybrid.terrain);
  hybrid.annealer.terrain = &hybrid.terrain;
  Episodes batch = {0};
  while (iterations) {
    search_next_batch(runner, &iterations, &batch);
    propose(&hybrid, &batch);
    if (!runner_run(runner, batch.items, batch.count))
      break;
    for (size_t i = 0; i < batch.count; i++)
      absorb(&hybrid, &batch.items[i], hybrid.sources.items[i]);
  }
  episodes_free(&batch);
  free(hybrid.sources.items);
  annealer_free(&hybrid.annealer);
  archive_free(hybrid.archive);
  terrain_free(&hybrid.terrain);
}
