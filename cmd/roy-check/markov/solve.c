#include "solve.h"

#include "chain.h"
#include "components.h"
#include "core/memory.h"
#include "decisions.h"
#include "game.h"
#include "qualitative.h"

#include <string.h>

enum { ORDERED_STATES = 2000 };

// No component is asked for less than this share of the precision.
#define LEAST_SHARE 1e-5

// The role of the states that have a choice, or ROLE_FIXED if both sides have.
static Role only_chooser(const Part *part) {
  Role chooser = ROLE_FIXED;
  for (uint32_t state = 0; state < part->open_count; state++) {
    if (process_choices_of(&part->process, state) == 1)
      continue;
    if (chooser != ROLE_FIXED && chooser != part->problem.role[state])
      return ROLE_FIXED;
    chooser = part->problem.role[state];
  }
  return chooser;
}

static void solve_component(Part *part, const Effort *effort) {
  if (process_is_chain(&part->process)) {
    if (!qualitative_settle_chain(part))
      chain_solve(part, effort);
    return;
  }
  Predecessors predecessors = predecessors_of(&part->process);
  const Role chooser = only_chooser(part);
  if (qualitative_settle(part, &predecessors)) {
    problem_solve(&part->problem, effort);
  } else if (chooser == ROLE_FIXED) {
    game_solve(part, effort);
  } else {
    memset(part->problem.role, chooser, part->open_count);
    decisions_solve(part, &predecessors, effort);
  }
  predecessors_free(&predecessors);
}

typedef struct {
  Problem *problem;
  const Effort *effort;
  uint32_t *local; // made when first needed
  uint32_t open_count;
} Solving;

void problem_order_component(const Problem *problem, uint32_t *states, uint32_t count,
                             uint32_t *local) {
  if (count >= ORDERED_STATES)
    component_order(problem->process, states, count, local);
}

// The gaps of components add up along a path, so each gets its share of the precision.
static void solve_cycle(Solving *solving, uint32_t *states, uint32_t count) {
  Problem *const problem = solving->problem;
  if (!solving->local)
    solving->local = part_blank_numbering(problem->process->state_count);
  problem_order_component(problem, states, count, solving->local);
  Part part;
  part_extract_states(&part, problem, states, count, solving->local);
  Effort share = *solving->effort;
  share.precision *= greater((double)count / solving->open_count, LEAST_SHARE);
  if (!effort_spent(&share))
    solve_component(&part, &share);
  for (uint32_t i = 0; i < count; i++) {
    problem->value[states[i]] = part.problem.value[i];
    if (problem->choice)
      problem->choice[states[i]] = part.origin[part.problem.choice[i]];
  }
  part_free(&part);
}

static void visit(void *context, uint32_t *states, uint32_t count) {
  Solving *const solving = context;
  Problem *const problem = solving->problem;
  if (count > 1) {
    solve_cycle(solving, states, count);
    return;
  }
  uint32_t best = 0;
  problem->value[*states] = problem_state_value(problem, *states, *states, &best);
  if (problem->choice)
    problem->choice[*states] = best;
}

void problem_solve(Problem *problem, const Effort *effort) {
  Solving solving = {.problem = problem, .effort = effort};
  for (uint32_t state = 0; state < problem->process->state_count; state++)
    solving.open_count += problem->role[state] != ROLE_FIXED;
  components_visit(problem->process, problem->role, NULL, visit, &solving);
  free(solving.local);
}
