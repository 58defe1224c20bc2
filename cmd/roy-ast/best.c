#include "best.h"

#include <math.h>

Path *path_new(const Episode *episode) {
  const Step *const steps = episode->runs[FIRST].steps.items;
  const size_t length = episode_length(episode);
  Path *const path = allocate(1, sizeof *path);
  *path = (Path){.returns = allocate(episode->seeds.count, sizeof(double)),
                 .event = episode->event,
                 .reward = episode->reward,
                 .dist = steps[length - 1].dist,
                 .signature = episode_signature(episode)};
  seeds_assign(&path->seeds, episode->seeds.items, episode->seeds.count);
  double rest = path->event ? 0 : -step_miss(steps[length - 1]);
  for (size_t i = length - 1; i > 0; i--) {
    rest += steps[i].logprob;
    path->returns[i] = rest;
  }
  path->returns[0] = path->reward; // summed forwards, which may round differently
  return path;
}

void path_free(Path *path) {
  free(path->seeds.items);
  free(path->returns);
  free(path);
}

// Negative when `a` is the better.
static int compare_merit(const Path *a, const Path *b) {
  if (a->event != b->event)
    return a->event ? -1 : 1;
  return (a->reward < b->reward) - (a->reward > b->reward);
}

static int compare(const Path *a, const Path *b) {
  const int merit = compare_merit(a, b);
  return merit ? merit : (a->identity > b->identity) - (a->identity < b->identity);
}

static size_t find_place(const Ranking *ranking, const Path *path) {
  size_t low = 0;
  size_t high = ranking->count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (compare(ranking->items[middle], path) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void insert(Ranking *ranking, size_t place, Path *path) {
  PUSH(*ranking, path);
  memmove((void *)(ranking->items + place + 1), (const void *)(ranking->items + place),
          (ranking->count - 1 - place) * sizeof(Path *));
  ranking->items[place] = path;
}

// Returns the path that has this identity already, if there is one.
static const Path *admit(Ranking *ranking, size_t size, const Episode *episode, uint64_t identity) {
  const Path key = {.event = episode->event, .reward = episode->reward, .identity = identity};
  const size_t place = find_place(ranking, &key);
  if (place < ranking->count && compare(ranking->items[place], &key) == 0)
    return ranking->items[place];
  if (place == size)
    return NULL;
  Path *const path = path_new(episode);
  path->identity = identity;
  insert(ranking, place, path);
  if (ranking->count > size)
    path_free(ranking->items[--ranking->count]);
  return NULL;
}

void best_offer(Best *best, const Episode *episode) {
  const Path key = {.event = episode->event, .reward = episode->reward};
  if (best->paths.count == best->size && compare_merit(&key, best->paths.items[best->size - 1]) > 0)
    return;
  const Path *const twin = admit(&best->paths, best->size, episode, episode_signature(episode));
  if (twin && !seeds_equal(&twin->seeds, &episode->seeds))
    admit(&best->twins, best->size, episode, span_hash(seeds_bytes(&episode->seeds)));
}

void best_settle(Best *best) {
  Ranking *const paths = &best->paths;
  for (size_t i = 0; i < best->twins.count; i++) {
    Path *const twin = best->twins.items[i];
    if (paths->count == best->size && twin->event && !paths->items[paths->count - 1]->event)
      path_free(paths->items[--paths->count]);
    if (paths->count < best->size)
      insert(paths, find_place(paths, twin), twin);
    else
      path_free(twin);
  }
  best->twins.count = 0;
}

static void ranking_free(Ranking *ranking) {
  for (size_t i = 0; i < ranking->count; i++)
    path_free(ranking->items[i]);
  free((void *)ranking->items);
}

void best_free(Best *best) {
  ranking_free(&best->paths);
  ranking_free(&best->twins);
}
