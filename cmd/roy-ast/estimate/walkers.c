#include "walkers.h"

void crowd_resize(Crowd *crowd, size_t count) { RESIZE_KEEPING(*crowd, count); }

void crowd_free(Crowd *crowd) {
  for (size_t i = 0; i < crowd->capacity; i++)
    episode_free(&crowd->items[i].episode);
  free(crowd->items);
}

void walker_copy(Walker *copy, const Walker *walker) {
  episode_copy(&copy->episode, &walker->episode);
  copy->height = walker->height;
  copy->root = walker->root;
}

void walker_swap(Walker *a, Walker *b) {
  const Walker held = *a;
  *a = *b;
  *b = held;
}

static void settle(Walker *walker, Episode *proposal, const Level *level) {
  const double height = gauge_height(level->gauge, proposal);
  walker->former_height = walker->height;
  if (height > level->height)
    return;
  const Episode held = walker->episode;
  walker->episode = *proposal;
  walker->height = height;
  *proposal = held;
}

size_t walkers_step(Walkers *walkers, const Level *level) {
  const size_t count = walkers->chains.count;
  const bool at_top = level->height == INFINITY;
  episodes_resize(&walkers->proposals, count);
  Walker *const chains = walkers->chains.items;
  Episode *const proposals = walkers->proposals.items;
  for (size_t i = 0; i < count; i++)
    if (at_top)
      episode_start(&proposals[i], NULL, 0);
    else
      chains[i].move = move_propose(level, &chains[i].episode, &walkers->random, &proposals[i]);
  runner_run(walkers->runner, proposals, count);
  size_t moved = 0;
  for (; moved < count && proposals[moved].done; moved++) {
    if (at_top) {
      chains[moved].root = tally_runs(walkers->plain);
      walkers->plain.yes += proposals[moved].event;
      walkers->plain.no += !proposals[moved].event;
    }
    settle(&chains[moved], &proposals[moved], level);
  }
  return moved;
}

void walkers_free(Walkers *walkers) {
  crowd_free(&walkers->chains);
  episodes_free(&walkers->proposals);
}
