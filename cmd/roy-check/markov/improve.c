#include "improve.h"

#include "core/memory.h"
#include "eliminate.h"

#include <string.h>

enum { MOST_ROUNDS = 200 };

typedef struct {
  Part *part;
  Role role;
  double tilt;   // relative; negative for the minimiser
  Problem guess; // the part's, with exact values that are not yet proved
  uint64_t work;
  const Effort *effort;
} Improvement;

static bool evaluate_tilted(Improvement *improvement) {
  Part chain;
  part_commit(&chain, improvement->part, improvement->role);
  Bounds *const guess = improvement->guess.value;
  for (uint32_t state = 0; state < chain.open_count; state++) {
    const double gain = role_bound(role_opposite(improvement->role), chain.problem.gain[state]);
    const double bonus = improvement->tilt * guess[state].lo;
    chain.problem.gain[state] =
        bounds_exactly(gain + bonus * process_total_weight(&chain.process, state));
  }
  const bool finished = eliminate_chain_roughly(&chain, improvement->work, improvement->effort);
  if (finished)
    memcpy(guess, chain.problem.value, chain.open_count * sizeof *guess);
  part_free(&chain);
  return finished;
}

// Switches wherever a choice might beat the guess. If none does, the guess is a bound.
static bool switch_choices(Improvement *improvement, bool *proved) {
  const Problem *const guess = &improvement->guess;
  const Role role = improvement->role;
  bool switched = false;
  *proved = true;
  for (uint32_t state = 0; state < improvement->part->open_count; state++) {
    uint32_t best = guess->choice[state];
    double to_beat = guess->value[state].lo;
    for (uint32_t c = guess->process->first_choice[state];
         c < guess->process->first_choice[state + 1]; c++) {
      const double hope = role_bound(role_opposite(role), problem_choice_value(guess, c, NOWHERE));
      if (!role_prefers(role, hope, to_beat))
        continue;
      to_beat = hope;
      best = c;
      *proved = false;
    }
    switched |= best != guess->choice[state];
    guess->choice[state] = best;
  }
  return switched;
}

static bool adopt_bounds(const Improvement *improvement, bool proved) {
  Part *const part = improvement->part;
  Part chain;
  part_commit(&chain, part, improvement->role);
  const bool finished = eliminate_chain(&chain, improvement->work, improvement->effort);
  for (uint32_t state = 0; finished && state < part->open_count; state++) {
    const Bounds achieved = chain.problem.value[state];
    const Bounds limit = proved ? improvement->guess.value[state] : part->problem.value[state];
    const Bounds found = improvement->role == ROLE_MAXIMISE ? (Bounds){achieved.lo, limit.hi}
                                                            : (Bounds){limit.lo, achieved.hi};
    part->problem.value[state] = bounds_intersect(part->problem.value[state], found);
  }
  part_free(&chain);
  return finished && proved;
}

bool improve_strategy(Part *part, uint64_t work, const Effort *effort) {
  const Role role = part->problem.role[0];
  const double tilt = 4 * rounding_slack(process_longest_choice(&part->process));
  Improvement improvement = {part,          role, role == ROLE_MAXIMISE ? tilt : -tilt,
                             part->problem, work, effort};
  improvement.guess.value = allocate(part->process.state_count, sizeof(Bounds));
  improvement.guess.value[part_top_sink(part)] = bounds_exactly(part->problem.top);
  bool proved = false, evaluated = false;
  // The tilt comes from the previous guess, so a strategy may need a second look.
  for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < 3 && !proved; round++) {
    evaluated = !effort_spent(effort) && evaluate_tilted(&improvement);
    if (!evaluated)
      break;
    idle = switch_choices(&improvement, &proved) ? 0 : idle + 1;
  }
  proved = evaluated && adopt_bounds(&improvement, proved);
  free(improvement.guess.value);
  return proved;
}
