#include "intervals.h"

#include "large.h"

enum { SWEEPS_BETWEEN_LOOKS = 8 };

Intervals intervals_start(Part *part) {
  const Process *const process = &part->process;
  Intervals intervals = {.part = part,
                         .gain = large_allocate(process->choice_count, sizeof(Pair)),
                         .scale = large_allocate(process->choice_count, sizeof(Pair))};
  for (uint32_t c = 0; c < process->first_choice[part->open_count]; c++) {
    const double slack = rounding_slack(process_branches_of(process, c));
    intervals.gain[c] = (Pair){part->problem.gain[c].lo, part->problem.gain[c].hi + BOUNDS_TINY};
    intervals.scale[c] = (Pair){1 - slack, 1 + slack} / process_total_weight(process, c);
  }
  if (isinf(part->problem.top)) {
    intervals.ceiling = large_allocate(process->state_count, sizeof(Pair));
    intervals.ceiling[part_zero_sink(part)] = (Pair){1, 0};
    intervals.ceiling[part_top_sink(part)] = (Pair){0, INFINITY};
  }
  return intervals;
}

// A ceiling is a chance z of having left and the gains x until then, such that a value is at most
// x + (1 - z) V, where V is the greatest value (Quatmann and Katoen).
static Pair state_ceiling(const Intervals *intervals, uint32_t state) {
  const Process *const process = &intervals->part->process;
  const bool maximise = intervals->part->problem.role[state] == ROLE_MAXIMISE;
  Pair best = maximise ? (Pair){1, 0} : intervals->ceiling[state];
  for (uint32_t c = process->first_choice[state]; c < process->first_choice[state + 1]; c++) {
    Pair sum = {0, intervals->gain[c][1]};
    for (uint32_t b = process->first_branch[c]; b < process->first_branch[c + 1]; b++)
      sum += process->weight[b] * intervals->ceiling[process->target[b]];
    sum *= intervals->scale[c];
    if (maximise)
      best = (Pair){lesser(best[0], sum[0]), greater(best[1], sum[1])};
    else if (sum[0] > best[0] && !isinf(sum[1]))
      best = sum;
  }
  return best;
}

// V is at most the greatest x / z. Sweeps go on while that falls quickly.
static void find_upper_bounds(Intervals *intervals, uint64_t sweeps, const Effort *effort) {
  Part *const part = intervals->part;
  double greatest = INFINITY, before = INFINITY;
  while (sweeps-- > 0 && greatest <= 0.9 * before && !effort_spent(effort)) {
    before = greatest;
    greatest = 0;
    for (uint32_t state = 0; state < part->open_count; state++) {
      const Pair ceiling = intervals->ceiling[state] = state_ceiling(intervals, state);
      greatest = ceiling[0] > BOUNDS_TINY ? greater(greatest, ceiling[1] / ceiling[0]) : INFINITY;
    }
  }
  if (isinf(greatest))
    return;
  for (uint32_t state = 0; state < part->open_count; state++)
    part->problem.value[state].hi = greatest * (1 + rounding_slack(0));
  free(intervals->ceiling);
  intervals->ceiling = NULL;
}

static inline Pair choice_value(const Intervals *intervals, uint32_t choice) {
  const Process *const process = &intervals->part->process;
  const Bounds *const value = intervals->part->problem.value;
  Pair sum = intervals->gain[choice];
  for (uint32_t b = process->first_branch[choice]; b < process->first_branch[choice + 1]; b++)
    sum += process->weight[b] * (Pair){value[process->target[b]].lo, value[process->target[b]].hi};
  return sum * intervals->scale[choice];
}

// Says whether any bound moved.
static inline bool sweep(const Intervals *intervals, bool maximise) {
  const Part *const part = intervals->part;
  const uint32_t *const first_choice = part->process.first_choice;
  bool moved = false;
  for (uint32_t state = 0; state < part->open_count; state++) {
    const Pair first = choice_value(intervals, first_choice[state]);
    Bounds best = {first[0], first[1]};
    for (uint32_t c = first_choice[state] + 1; c < first_choice[state + 1]; c++) {
      const Pair other = choice_value(intervals, c);
      best = maximise ? (Bounds){greater(best.lo, other[0]), greater(best.hi, other[1])}
                      : (Bounds){lesser(best.lo, other[0]), lesser(best.hi, other[1])};
    }
    Bounds *const value = &part->problem.value[state];
    moved |= (best.lo > value->lo) | (best.hi < value->hi);
    *value = bounds_intersect(*value, best);
  }
  return moved;
}

bool intervals_run(Intervals *intervals, uint64_t sweeps, const Effort *effort) {
  Problem *const problem = &intervals->part->problem;
  if (intervals->ceiling)
    find_upper_bounds(intervals, sweeps, effort);
  bool solved = false;
  for (uint64_t done = 0; done < sweeps && !solved && !intervals->stuck && !effort_spent(effort);) {
    do
      intervals->stuck =
          problem->role[0] == ROLE_MAXIMISE ? !sweep(intervals, true) : !sweep(intervals, false);
    while (++done % SWEEPS_BETWEEN_LOOKS != 0);
    solved = problem_is_solved(problem, effort->precision);
    intervals->stuck &= !intervals->ceiling;
  }
  for (uint32_t state = 0; state < intervals->part->open_count; state++) {
    problem_state_value(problem, state, NOWHERE, &problem->choice[state]);
    if (problem->value[state].lo <= BOUNDS_TINY)
      problem->value[state].lo = 0;
  }
  return solved;
}

void intervals_free(Intervals *intervals) {
  free(intervals->gain);
  free(intervals->scale);
  free(intervals->ceiling);
}
