#include "anneal.h"

#include <math.h>

// A miss by no distance at all still costs this part of the whole gap.
static const double LEAST_MISS = 0.04;

// The weight's logarithm can rise by this much over a life.
static const double WEIGHT_RANGE = 12;

// Lives grow with the work done, so the search suits any budget without being told of it.
static uint64_t choose_lifetime(const Annealer *annealer, bool polishing, Random *random) {
  const double usual = 60 + (double)annealer->proposed / 5;
  return (uint64_t)(usual * (0.5 + random_unit(random)) / (polishing ? 4 : 1));
}

static void restart(Annealer *annealer, size_t index, Archive *archive, Random *random) {
  const Terrain *const terrain = annealer->terrain;
  const double price = terrain_price(terrain);
  const bool polishing = index == 0;
  Chain *const chain = &annealer->chains[index];
  *chain = (Chain){.seeds = chain->seeds,
                   .life = chain->life + 1,
                   .heat = sqrt(price) * (polishing ? 0.01 : 0.09)};
  chain->weight = 3 * price * exp2(2 * random_unit(random) - 1);
  chain->seeking = random_unit(random) < (terrain->record_fails ? 0.25 : 0.75);
  chain->lifetime = choose_lifetime(annealer, polishing, random);
  const Seeds *const start = polishing ? &terrain->record : archive_choose(archive, random);
  seeds_assign(&chain->seeds, start->items,
               polishing || random_below(random, 5) ? start->count : 0);
}

void annealer_prepare(Annealer *annealer, Archive *archive, Random *random) {
  editor_prepare(&annealer->editor);
  for (size_t i = 0; i < CHAINS; i++)
    if (annealer->chains[i].age >= annealer->chains[i].lifetime)
      restart(annealer, i, archive, random);
}

Attempt annealer_propose(Annealer *annealer, Random *random, Episode *episode) {
  const size_t index = annealer->proposed++ % CHAINS;
  const Chain *const chain = &annealer->chains[index];
  Attempt attempt = {.chain = index, .life = chain->life, .standing = chain->standing};
  if (!chain->measured) {
    episode_start(episode, chain->seeds.items, chain->seeds.count);
    return attempt;
  }
  attempt.edits = editor_edit(&annealer->editor, &chain->seeds, random, &episode->seeds);
  // Steps far beyond the chain's own length seldom help, and would be most of the cost.
  if (annealer->proposed % 23)
    episode->limit = chain->seeds.count + 2 + chain->seeds.count / 4;
  return attempt;
}

static double cost(const Chain *chain, const Terrain *terrain, Standing standing) {
  const double miss = standing.event ? 0 : LEAST_MISS + terrain_gap(terrain, standing.dist);
  return chain->weight * miss - (chain->seeking ? 0 : standing.logprob);
}

static bool accepts(const Chain *chain, double now, double next, Random *random) {
  if (!chain->measured || next <= now)
    return true;
  const double youth = 1 - (double)chain->age / (double)chain->lifetime;
  const double temperature = chain->heat * youth * youth;
  return next - now < 20 * temperature && next - now < temperature * random_exponential(random);
}

void annealer_absorb(Annealer *annealer, const Attempt *attempt, const Episode *episode,
                     Random *random) {
  const Terrain *const terrain = annealer->terrain;
  Chain *const chain = &annealer->chains[attempt->chain];
  if (attempt->life != chain->life)
    return;
  const Standing standing = {episode->event,
                             episode->event ? episode->logprob : episode->closest_logprob,
                             episode->closest};
  const double next = cost(chain, terrain, standing);
  editor_learn(&annealer->editor, attempt->edits,
               next < cost(chain, terrain, attempt->standing) - 1e-9);
  if (accepts(chain, cost(chain, terrain, chain->standing), next, random)) {
    seeds_assign(&chain->seeds, episode->seeds.items,
                 episode->event ? episode->seeds.count : episode->closest_steps);
    chain->measured = true;
    chain->standing = standing;
    chain->seeking &= !episode->event;
  }
  if (chain->age == chain->lifetime)
    return;
  chain->age++;
  const double rate = WEIGHT_RANGE / (double)chain->lifetime;
  chain->weight *= chain->standing.event ? 1 / (1 + rate / 2) : 1 + rate;
}

void annealer_free(Annealer *annealer) {
  for (size_t i = 0; i < CHAINS; i++)
    free(annealer->chains[i].seeds.items);
}
