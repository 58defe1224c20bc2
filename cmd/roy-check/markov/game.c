#include "game.h"

#include "core/memory.h"
#include "solve.h"

enum { LOOKAHEAD_SWEEPS = 32 };
#define FINEST_PRECISION 1e-14

static void set_bound(Bounds *bounds, Role side, double value) {
  if (side == ROLE_MAXIMISE)
    bounds->lo = value;
  else
    bounds->hi = value;
}

// Sets the side's bound to what its choices guarantee. `limit`, unless NULL, gets what they
// cannot exceed.
static void evaluate(Part *part, Role side, double *limit, const Effort *effort) {
  Part rest;
  part_commit(&rest, part, side);
  problem_solve(&rest.problem, effort);
  for (uint32_t state = 0; state < part->open_count; state++) {
    set_bound(&part->problem.value[state], side, role_bound(side, rest.problem.value[state]));
    if (limit)
      limit[state] = role_bound(role_opposite(side), rest.problem.value[state]);
  }
  part_free(&rest);
}

// The choice that the state's owner likes best, judging by the eager side's bound.
static uint32_t best_choice(const Problem *problem, uint32_t state, double *worth) {
  const Role eager = problem_eager_role(problem);
  const uint32_t *const first_choice = problem->process->first_choice;
  uint32_t best = first_choice[state];
  *worth = role_bound(eager, problem_choice_value(problem, best, NOWHERE));
  for (uint32_t c = best + 1; c < first_choice[state + 1]; c++) {
    const double other = role_bound(eager, problem_choice_value(problem, c, NOWHERE));
    if (role_prefers(problem->role[state], other, *worth)) {
      *worth = other;
      best = c;
    }
  }
  return best;
}

// The eager side changes a choice only for a strict gain, or it might go round in circles.
static void look_ahead(Part *part) {
  Problem *const problem = &part->problem;
  const Role eager = problem_eager_role(problem);
  for (uint32_t state = 0; state < part->open_count; state++) {
    double worth = 0;
    const uint32_t best = best_choice(problem, state, &worth);
    const bool gains = role_prefers(eager, worth, role_bound(eager, problem->value[state]));
    if (gains)
      set_bound(&problem->value[state], eager, worth);
    if (gains || problem->role[state] != eager)
      problem->choice[state] = best;
  }
}

static bool passes_limit(const Part *part, const double *limit) {
  const Role eager = problem_eager_role(&part->problem);
  for (uint32_t state = 0; state < part->open_count; state++)
    if (role_prefers(eager, role_bound(eager, part->problem.value[state]), limit[state]))
      return true;
  return false;
}

void game_solve(Part *part, const Effort *effort) {
  const Role eager = problem_eager_role(&part->problem);
  double *const limit = allocate(part->open_count, sizeof *limit);
  Effort inner = *effort;
  inner.precision /= 4;
  for (;;) {
    evaluate(part, eager, limit, &inner);
    for (int sweep = 0; sweep < LOOKAHEAD_SWEEPS; sweep++)
      look_ahead(part);
    if (effort_spent(effort))
      break;
    if (passes_limit(part, limit))
      continue;
    evaluate(part, role_opposite(eager), NULL, &inner);
    if (problem_is_solved(&part->problem, effort->precision) || inner.precision < FINEST_PRECISION)
      break;
    inner.precision /= 100;
  }
  free(limit);
}
