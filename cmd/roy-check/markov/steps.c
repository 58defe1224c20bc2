#include "horizon.h"

#include "rounds.h"

#include <string.h>

enum { STEPS_BETWEEN_LOOKS = 32, PIECE_BRANCHES = 1 << 15 };

typedef struct {
  Problem now;
  Bounds *next;
  uint32_t *choice; // of this step, if they are recorded
  const Horizon *horizon;
  const Effort *effort;
  uint64_t done;
} Stepping;

static void step(void *context, uint32_t begin, uint32_t end) {
  const Stepping *const stepping = context;
  const Problem *const now = &stepping->now;
  for (uint32_t state = begin; state < end; state++) {
    if (now->role[state] == ROLE_FIXED)
      continue;
    uint32_t best = 0;
    stepping->next[state] = problem_state_value(now, state, NOWHERE, &best);
    if (stepping->choice)
      stepping->choice[state] = best;
  }
}

static void record_changes(const Stepping *stepping) {
  Schedule *const schedule = stepping->horizon->schedule;
  const Problem *const now = &stepping->now;
  schedule->steps++;
  for (uint32_t state = 0; state < now->process->state_count; state++) {
    if (now->role[state] == ROLE_FIXED || now->choice[state] == stepping->choice[state])
      continue;
    now->choice[state] = stepping->choice[state];
    PUSH(schedule->changes, (ChoiceChange){state, now->choice[state], schedule->steps});
  }
}

static bool near_limit(const Stepping *stepping) {
  const Horizon *const horizon = stepping->horizon;
  for (uint32_t state = 0; state < stepping->now.process->state_count; state++) {
    if (horizon->wanted && !horizon->wanted[state])
      continue;
    const Bounds value = stepping->now.value[state], limit = horizon->limit[state];
    // Whether a value is exactly 0 or 1 can change for as many steps as there are states.
    const bool unsettled = (limit.lo == limit.hi) != (value.lo == value.hi) &&
                           stepping->done <= stepping->now.process->state_count;
    if (unsettled || !bounds_within(bounds_hull(value, limit), stepping->effort->precision))
      return false;
  }
  return true;
}

static bool go_on(void *context) {
  Stepping *const stepping = context;
  Bounds *const old = stepping->now.value;
  stepping->now.value = stepping->next;
  stepping->next = old;
  if (stepping->choice)
    record_changes(stepping);
  if ((double)++stepping->done >= stepping->horizon->length)
    return false;
  if (stepping->done % STEPS_BETWEEN_LOOKS != 0)
    return true;
  return !effort_spent(stepping->effort) && !(stepping->horizon->limit && near_limit(stepping));
}

void horizon_steps(Problem *problem, const Horizon *horizon, const Effort *effort) {
  if (horizon->length <= 0)
    return;
  const uint32_t states = problem->process->state_count;
  Bounds *const spare = allocate(states, sizeof *spare);
  Stepping stepping = {.now = *problem,
                       .next = memcpy(spare, problem->value, states * sizeof *spare),
                       .choice = horizon->schedule ? allocate(states, sizeof(uint32_t)) : NULL,
                       .horizon = horizon,
                       .effort = effort};
  const Pieces pieces = rounds_split(problem->process, states, PIECE_BRANCHES);
  rounds_run(&(Rounds){step, go_on, &stepping}, &pieces, effort->jobs);
  const bool complete = (double)stepping.done >= horizon->length;
  for (uint32_t state = 0; state < states; state++) {
    Bounds value = stepping.now.value[state];
    if (!complete && problem->role[state] != ROLE_FIXED)
      value =
          bounds_hull(value, horizon->limit ? horizon->limit[state] : (Bounds){0, problem->top});
    problem->value[state] = value;
  }
  free(spare);
  free(stepping.choice);
}
