#include "problem.h"

#include "core/progress.h"

bool effort_spent(const Effort *effort) {
  if (progress_due())
    progress_show("solving");
  return clock_seconds() > effort->deadline;
}

Bounds problem_choice_value(const Problem *problem, uint32_t choice, uint32_t looping) {
  const Process *const process = problem->process;
  const Bounds gain = problem_gain(problem, choice);
  Bounds sum = gain, range = {INFINITY, 0};
  double total = 0;
  for (uint32_t b = process->first_branch[choice]; b < process->first_branch[choice + 1]; b++) {
    if (process->target[b] == looping)
      continue;
    const Bounds next = problem->value[process->target[b]];
    const double weight = process->weight[b];
    sum.lo += weight * next.lo;
    sum.hi += weight * next.hi;
    total += weight;
    range = bounds_hull(range, next);
  }
  if (total == 0)
    return bounds_exactly(problem_idle_value(problem, choice));
  if (gain.hi > 0)
    range.hi = problem->top;
  sum = bounds_widen(sum, rounding_slack(process_branches_of(process, choice)));
  return bounds_intersect((Bounds){sum.lo / total, sum.hi / total}, range);
}

Bounds problem_state_value(const Problem *problem, uint32_t state, uint32_t looping,
                           uint32_t *best) {
  const Role role = problem->role[state];
  const uint32_t *const first_choice = problem->process->first_choice;
  *best = first_choice[state];
  Bounds value = problem_choice_value(problem, *best, looping), chosen = value;
  for (uint32_t c = *best + 1; c < first_choice[state + 1]; c++) {
    const Bounds other = problem_choice_value(problem, c, looping);
    const double sure = role_bound(role, other), so_far = role_bound(role, chosen);
    if (role_prefers(role, sure, so_far) ||
        (sure == so_far && role_prefers(role, other.lo + other.hi, chosen.lo + chosen.hi))) {
      *best = c;
      chosen = other;
    }
    value = role == ROLE_MAXIMISE
                ? (Bounds){greater(value.lo, other.lo), greater(value.hi, other.hi)}
                : (Bounds){lesser(value.lo, other.lo), lesser(value.hi, other.hi)};
  }
  return value;
}

bool problem_is_solved(const Problem *problem, double precision) {
  double inherited = 0;
  for (uint32_t c = 0; problem->gain && c < problem->process->choice_count; c++)
    inherited = greater(inherited, bounds_gap(problem->gain[c]));
  const double allowed = lesser(inherited, 1) * (1 + precision) + precision;
  for (uint32_t state = 0; state < problem->process->state_count; state++)
    if (!bounds_within(problem->value[state], allowed))
      return false;
  return true;
}
