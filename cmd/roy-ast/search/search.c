#include "search.h"

#include "anneal.h"
#include "archive.h"
#include "rounds.h"

#include <math.h>

typedef enum { SOURCE_PLAIN, SOURCE_ARCHIVE, SOURCE_ANNEALER } Source;

enum { OPENING_SAMPLES = 8, PATIENCE = 2500 };
static const double PLAIN_SHARE = 0.04;
static const double LEAST_SHARE = 0.2;
static const double CREDIT_DECAY = 0.85;

typedef struct {
  Source source;
  size_t prefix;   // from the archive
  Attempt attempt; // from the annealer
} Origin;

typedef struct {
  Random random;
  Terrain terrain;
  Archive *archive;
  Annealer annealer;
  ARRAY(Origin) origins[ROUNDS];

  // The annealer needs a seed to mean much the same wherever it stands, and the archive does not.
  // Whichever has lately set the records gets more of the work.
  double annealer_credit;

  double usual_length; // of recent episodes
} Hybrid;

void search_random(Runner *runner, uint64_t iterations) {
  Rounds rounds = {.runner = runner};
  rounds_run(&rounds, iterations);
  rounds_free(&rounds);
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

static void propose(void *context, size_t round, Episodes *batch) {
  Hybrid *const hybrid = context;
  RESERVE(hybrid->origins[round], batch->count);
  archive_prepare(hybrid->archive);
  annealer_prepare(&hybrid->annealer, hybrid->archive, &hybrid->random);
  for (size_t i = 0; i < batch->count; i++) {
    Episode *const episode = &batch->items[i];
    Origin *const origin = &hybrid->origins[round].items[i];
    origin->source = choose_source(hybrid);
    if (origin->source == SOURCE_ARCHIVE)
      archive_propose(hybrid->archive, &hybrid->random, episode);
    else if (origin->source == SOURCE_ANNEALER)
      origin->attempt = annealer_propose(&hybrid->annealer, &hybrid->random, episode);
    origin->prefix = origin->source == SOURCE_ARCHIVE ? episode->seeds.count : 0;
  }
}

static void absorb(void *context, size_t round, size_t index, const Episode *episode) {
  Hybrid *const hybrid = context;
  const Origin *const origin = &hybrid->origins[round].items[index];
  const bool annealed = origin->source == SOURCE_ANNEALER;
  if (terrain_observe(&hybrid->terrain, episode) && origin->source != SOURCE_PLAIN)
    hybrid->annealer_credit =
        CREDIT_DECAY * hybrid->annealer_credit + (1 - CREDIT_DECAY) * annealed;
  hybrid->usual_length += ((double)episode_length(episode) - hybrid->usual_length) / 64;
  archive_absorb(hybrid->archive, episode, origin->prefix);
  if (annealed)
    annealer_absorb(&hybrid->annealer, &origin->attempt, episode, &hybrid->random);
}

void search_hybrid(Runner *runner, uint64_t iterations) {
  Hybrid hybrid = {.random = random_stream(runner->seed, STREAM_METHOD, 0),
                   .terrain = terrain_unknown(),
                   .annealer_credit = 0.5};
  hybrid.archive = archive_new(&hybrid.terrain);
  hybrid.annealer.terrain = &hybrid.terrain;
  Rounds rounds = {.runner = runner,
                   .patience = PATIENCE,
                   .context = &hybrid,
                   .propose = propose,
                   .learn = absorb};
  rounds_run(&rounds, iterations);
  rounds_free(&rounds);
  for (size_t i = 0; i < ROUNDS; i++)
    free(hybrid.origins[i].items);
  annealer_free(&hybrid.annealer);
  archive_free(hybrid.archive);
  terrain_free(&hybrid.terrain);
}
