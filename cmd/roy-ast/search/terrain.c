#include "terrain.h"

#include <math.h>

Terrain terrain_unknown(void) {
  return (Terrain){.nearest = INFINITY,
                   .farthest = -INFINITY,
                   .likeliest_step = -INFINITY,
                   .record_logprob = -INFINITY,
                   .record_dist = INFINITY};
}

static void observe_scales(Terrain *terrain, const Episode *episode) {
  const Step *const steps = episode->runs[FIRST].steps.items;
  terrain->episodes++;
  if (episode_length(episode) > terrain->longest)
    terrain->longest = episode_length(episode);
  if (episode->likeliest_step > terrain->likeliest_step)
    terrain->likeliest_step = episode->likeliest_step;
  if (!episode->event && episode->closest < terrain->nearest)
    terrain->nearest = episode->closest;
  const double start = isfinite(steps[0].dist) ? steps[0].dist : episode->closest;
  if (isfinite(start) && start > terrain->farthest)
    terrain->farthest = start;
}

static bool beats_record(const Terrain *terrain, const Episode *episode) {
  if (!terrain->record.count || episode->event != terrain->record_fails)
    return !terrain->record_fails;
  if (episode->event)
    return episode->logprob > terrain->record_logprob + 1e-9; // more than the order of a sum
  return episode->closest < terrain->record_dist;
}

bool terrain_observe(Terrain *terrain, const Episode *episode) {
  observe_scales(terrain, episode);
  if (!beats_record(terrain, episode))
    return false;
  seeds_assign(&terrain->record, episode->seeds.items,
               episode->event ? episode->seeds.count : episode->closest_steps);
  terrain->record_fails = episode->event;
  terrain->record_logprob = episode->event ? episode->logprob : episode->closest_logprob;
  terrain->record_dist = episode->closest;
  return true;
}

double terrain_gap(const Terrain *terrain, double dist) {
  const double range = terrain->farthest - terrain->nearest;
  if (!(range > 0))
    return 0;
  if (!isfinite(dist))
    return 1;
  return dist > terrain->nearest ? (dist - terrain->nearest) / range : 0;
}

double terrain_price(const Terrain *terrain) {
  // Densities can make logprobs positive; how far they fall short of the greatest is still a cost.
  const double unsurprising = (double)terrain->record.count * fmax(terrain->likeliest_step, 0);
  const double price = unsurprising - terrain->record_logprob;
  return isfinite(price) && price > 1 ? price : 1;
}

double terrain_chance_to_finish(const Terrain *terrain, size_t steps, double usual) {
  const double affordable = 2 * ((double)steps + 4);
  return affordable < (double)terrain->longest ? usual * affordable / (double)terrain->longest
                                               : usual;
}

void terrain_free(Terrain *terrain) { free(terrain->record.items); }
