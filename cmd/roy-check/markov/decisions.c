#include "decisions.h"

#include "attractor.h"
#include "components.h"
#include "core/memory.h"
#include "eliminate.h"
#include "improve.h"
#include "intervals.h"
#include "pace.h"
#include "solve.h"

#include <string.h>

static void take_turns(Part *part, bool may_reduce, const Effort *effort);

// Without the states that have no choice to make, much of the waiting is gone too.
static bool solve_reduced(Part *part, uint64_t work, const Effort *effort) {
  Elimination *const elimination = elimination_run(part, work, effort);
  if (!elimination)
    return false;
  Part core;
  const bool reduced = elimination_core(elimination, &core);
  if (reduced) {
    take_turns(&core, false, effort);
    elimination_finish(elimination, &core, part);
    part_free(&core);
  }
  elimination_free(elimination);
  return reduced;
}

static void take_turns(Part *part, bool may_reduce, const Effort *effort) {
  Intervals intervals = intervals_start(part);
  Pace pace = pace_start(part_size(part));
  while (!intervals_run(&intervals, pace.sweeps, effort) && !effort_spent(effort)) {
    const uint64_t work = pace_next(&pace, part->problem.value, part->open_count);
    if (may_reduce && solve_reduced(part, work, effort))
      break;
    // An improvement takes some dozen eliminations.
    if (improve_strategy(part, work / 12, effort) || pace.hopeless || intervals.stuck)
      break;
  }
  intervals_free(&intervals);
}

static bool is_infinite(const Part *part, uint32_t choice) {
  const uint32_t last_target = part->process.target[part->process.first_branch[choice + 1] - 1];
  return isinf(part->problem.top) && last_target == part_top_sink(part);
}

// Each end component becomes one state, numbered after those in `local` so far.
static Selection merge(const Part *part, const EndComponents *components, uint32_t *states,
                       uint32_t *local) {
  for (uint32_t component = 0; component < components->count; component++)
    for (uint32_t i = components->first[component]; i < components->first[component + 1]; i++)
      local[states[i] = components->states[i]] = component;
  uint32_t count = components->first[components->count], number = components->count;
  for (uint32_t state = 0; state < part->open_count; state++)
    if (local[state] == NOWHERE)
      local[states[count++] = state] = number++;
  return (Selection){states, count, local, NULL};
}

// One state of each end component has the best way out, and the others make for it.
static void unmerge_choices(Part *part, const Part *merged, const Predecessors *predecessors,
                            const bool *inside) {
  bool *const leaves = allocate(part->process.state_count, sizeof(bool));
  for (uint32_t state = 0; state < merged->open_count; state++) {
    const uint32_t choice = merged->origin[merged->problem.choice[state]];
    part->problem.choice[predecessors->owner[choice]] = choice;
    leaves[predecessors->owner[choice]] = true;
  }
  attract_possibly(&(Attraction){.process = &part->process,
                                 .predecessors = predecessors,
                                 .role = part->problem.role,
                                 .side = part->problem.role[0],
                                 .usable = inside,
                                 .choice = part->problem.choice},
                   leaves);
  free(leaves);
}

static void solve_merged(Part *part, const Predecessors *predecessors,
                         const EndComponents *components, const bool *kept, const Effort *effort) {
  uint32_t *const states = allocate(part->open_count, sizeof *states);
  uint32_t *const local = part_blank_numbering(part->process.state_count);
  Selection selection = merge(part, components, states, local);
  selection.kept = kept;
  Part merged;
  part_extract(&merged, &part->problem, selection);
  problem_solve(&merged.problem, effort);
  for (uint32_t state = 0; state < part->open_count; state++)
    part->problem.value[state] = merged.problem.value[local[state]];
  unmerge_choices(part, &merged, predecessors, components->inside);
  part_free(&merged);
  free(states);
  free(local);
}

// The eager side moves for free within an end component without gains, so its states are as one.
// The other side has none left: they were settled. Nor does a minimiser want an infinite choice.
void decisions_solve(Part *part, const Predecessors *predecessors, const Effort *effort) {
  const Process *const process = &part->process;
  const uint32_t choices = process->first_choice[part->open_count];
  const bool eager = part->problem.role[0] == problem_eager_role(&part->problem);
  bool *const free_of_gain = allocate(process->choice_count, sizeof(bool));
  for (uint32_t c = 0; c < choices; c++)
    free_of_gain[c] = eager && part->problem.gain[c].hi == 0;
  EndComponents components = end_components_of(process, predecessors, free_of_gain);
  bool *const kept = allocate(process->choice_count, sizeof(bool));
  for (uint32_t c = 0; c < choices; c++)
    kept[c] = !components.inside[c] && !is_infinite(part, c);
  if (memchr(kept, false, choices))
    solve_merged(part, predecessors, &components, kept, effort);
  else
    take_turns(part, true, effort);
  free(kept);
  end_components_free(&components);
}
