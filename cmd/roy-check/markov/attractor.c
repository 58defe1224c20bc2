#include "attractor.h"

#include "core/memory.h"

#include <string.h>

typedef struct {
  const Attraction *attraction;
  bool *set;
  bool *hits;        // by choice
  uint32_t *escapes; // by state: choices that do not hit yet
  uint32_t *queue, queued;
} Growth;

static void hit(Growth *growth, uint32_t choice) {
  const Attraction *const attraction = growth->attraction;
  if (growth->hits[choice] || (attraction->usable && !attraction->usable[choice]))
    return;
  growth->hits[choice] = true;
  const uint32_t state = attraction->predecessors->owner[choice];
  if (growth->set[state] || attraction->role[state] == ROLE_FIXED)
    return;
  if (attraction->role[state] == attraction->side)
    attraction->choice[state] = choice;
  else if (--growth->escapes[state] > 0)
    return;
  growth->set[state] = true;
  growth->queue[growth->queued++] = state;
}

static void choose_escapes(const Growth *growth) {
  const Attraction *const attraction = growth->attraction;
  for (uint32_t state = 0; state < attraction->process->state_count; state++) {
    if (growth->set[state] || attraction->role[state] != role_opposite(attraction->side))
      continue;
    uint32_t choice = attraction->process->first_choice[state];
    while (growth->hits[choice])
      choice++;
    attraction->choice[state] = choice;
  }
}

void attract_possibly(const Attraction *attraction, bool *set) {
  const Process *const process = attraction->process;
  const Predecessors *const predecessors = attraction->predecessors;
  Growth growth = {
      .attraction = attraction,
      .set = set,
      .hits = allocate(process->choice_count, sizeof(bool)),
      .escapes = allocate(process->state_count, sizeof(uint32_t)),
      .queue = allocate(process->state_count, sizeof(uint32_t)),
  };
  for (uint32_t state = 0; state < process->state_count; state++) {
    growth.escapes[state] = process_choices_of(process, state);
    if (set[state])
      growth.queue[growth.queued++] = state;
  }
  for (uint32_t c = 0; attraction->winning && c < process->choice_count; c++)
    if (attraction->winning[c])
      hit(&growth, c);
  for (uint32_t next = 0; next < growth.queued; next++) {
    const uint32_t state = growth.queue[next];
    for (uint32_t i = predecessors->first[state]; i < predecessors->first[state + 1]; i++)
      hit(&growth, predecessors->choice[i]);
  }
  choose_escapes(&growth);
  free(growth.hits);
  free(growth.escapes);
  free(growth.queue);
}

// States are lost round by round: those that cannot get there at all, then those from which the
// other side can reach a lost one.
typedef struct {
  const Attraction *attraction;
  Role *role; // fixed in the goal and once lost
  bool *usable, *lost;
  uint32_t *usable_left; // by state
  ARRAY(uint32_t) fresh;
} Retreat;

static void lose(Retreat *retreat, uint32_t state) {
  retreat->lost[state] = true;
  retreat->role[state] = ROLE_FIXED;
  PUSH(retreat->fresh, state);
}

static void forbid(Retreat *retreat, uint32_t choice) {
  const Attraction *const attraction = retreat->attraction;
  const uint32_t state = attraction->predecessors->owner[choice];
  retreat->usable[choice] = false;
  if (retreat->role[state] == ROLE_FIXED)
    return;
  if (retreat->role[state] != attraction->side)
    attraction->choice[state] = choice;
  else if (--retreat->usable_left[state] > 0)
    return;
  lose(retreat, state);
}

static void spread_losses(Retreat *retreat) {
  const Predecessors *const predecessors = retreat->attraction->predecessors;
  while (retreat->fresh.count) {
    const uint32_t state = retreat->fresh.items[--retreat->fresh.count];
    for (uint32_t i = predecessors->first[state]; i < predecessors->first[state + 1]; i++)
      if (retreat->usable[predecessors->choice[i]])
        forbid(retreat, predecessors->choice[i]);
  }
}

static Retreat retreat_start(const Attraction *attraction, const bool *goal) {
  const Process *const process = attraction->process;
  Retreat retreat = {
      .attraction = attraction,
      .role = allocate(process->state_count, sizeof(Role)),
      .usable = allocate(process->choice_count, sizeof(bool)),
      .lost = allocate(process->state_count, sizeof(bool)),
      .usable_left = allocate(process->state_count, sizeof(uint32_t)),
  };
  memset(retreat.usable, true, process->choice_count);
  for (uint32_t state = 0; state < process->state_count; state++) {
    retreat.role[state] = goal[state] ? ROLE_FIXED : attraction->role[state];
    retreat.usable_left[state] = process_choices_of(process, state);
    if (!goal[state] && attraction->role[state] == ROLE_FIXED)
      lose(&retreat, state);
  }
  for (uint32_t c = 0; attraction->usable && c < process->choice_count; c++)
    if (!attraction->usable[c])
      forbid(&retreat, c);
  return retreat;
}

void attract_surely(const Attraction *attraction, bool *set) {
  const uint32_t states = attraction->process->state_count;
  bool *const goal = memcpy(allocate(states, sizeof(bool)), set, states);
  Retreat retreat = retreat_start(attraction, goal);
  Attraction narrowed = *attraction;
  narrowed.role = retreat.role;
  narrowed.usable = retreat.usable;
  do {
    spread_losses(&retreat);
    memcpy(set, goal, states);
    attract_possibly(&narrowed, set);
    for (uint32_t state = 0; state < states; state++)
      if (!set[state] && !retreat.lost[state])
        lose(&retreat, state);
  } while (retreat.fresh.count);
  free(goal);
  free(retreat.role);
  free(retreat.usable);
  free(retreat.lost);
  free(retreat.usable_left);
  free(retreat.fresh.items);
}
