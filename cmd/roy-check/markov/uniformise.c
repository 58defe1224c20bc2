#include "horizon.h"

#include "components.h"
#include "poisson.h"
#include "rounds.h"

enum { JUMPS_BETWEEN_LOOKS = 32, PIECE_BRANCHES = 1 << 16 };

// The vector is one of doubles, made from the lower bounds. Nothing is subtracted, so its relative
// error grows only with the number of jumps.
typedef struct {
  Problem *problem;
  const Horizon *horizon;
  const Effort *effort;
  const Bounds *start; // the values or the gains
  bool *frozen;        // by state: it only leads to states that start exactly as it does
  uint32_t *number;    // by state: in `jumps`, where the moving states come first
  uint32_t moving_count;
  Process jumps; // of the moving states; a state's first branch is to itself
  double rate, jump_error;
  double relative_gap, absolute_gap; // from the start's lower bounds to its upper ones
  Bounds frozen_range;
  double *now, *next;
  ARRAY(uint32_t) wanted; // moving states
  double *sum;            // by entry in `wanted`
  Poisson poisson;
  double rest;
  uint64_t done;
} Uniformisation;

static void freeze_component(void *context, uint32_t *states, uint32_t count) {
  Uniformisation *const run = context;
  const Process *const process = run->problem->process;
  const double value = run->start[states[0]].lo;
  bool frozen = true;
  for (uint32_t i = 0; i < count; i++)
    run->frozen[states[i]] = true;
  for (uint32_t i = 0; i < count && frozen; i++) {
    const uint32_t state = states[i];
    frozen = run->start[state].lo == value && run->start[state].hi == value;
    for (uint32_t b = process->first_branch[state]; b < process->first_branch[state + 1]; b++) {
      const Bounds next = run->start[process->target[b]];
      frozen &= run->frozen[process->target[b]] && next.lo == value && next.hi == value;
    }
  }
  for (uint32_t i = 0; i < count; i++)
    run->frozen[states[i]] = frozen;
}

static void number_states(Uniformisation *run) {
  const Problem *const problem = run->problem;
  const uint32_t states = problem->process->state_count;
  for (uint32_t state = 0; state < states; state++)
    run->frozen[state] = problem->role[state] == ROLE_FIXED;
  components_visit(problem->process, problem->role, NULL, freeze_component, run);
  uint32_t last = states;
  for (uint32_t state = 0; state < states; state++) {
    const Bounds start = run->start[state];
    run->number[state] = run->frozen[state] ? --last : run->moving_count++;
    run->now[run->number[state]] = run->next[run->number[state]] = start.lo;
    if (start.lo > 1e12 * BOUNDS_NEGLIGIBLE)
      run->relative_gap = greater(run->relative_gap, start.hi / start.lo - 1);
    else
      run->absolute_gap = greater(run->absolute_gap, start.hi);
    if (run->frozen[state])
      run->frozen_range = bounds_hull(run->frozen_range, bounds_exactly(start.lo));
    else if (!run->horizon->wanted || run->horizon->wanted[state])
      PUSH(run->wanted, state);
  }
}

static long double exit_rate(const Process *process, uint32_t state) {
  long double total = 0;
  for (uint32_t b = process->first_branch[state]; b < process->first_branch[state + 1]; b++)
    if (process->target[b] != state)
      total += process->weight[b];
  return total;
}

// The common rate is a little above the greatest, so that no state is sure to leave: that breaks
// periods, and keeps the one subtraction harmless.
static void build_jumps(Uniformisation *run) {
  const Process *const process = run->problem->process;
  for (uint32_t state = 0; state < process->state_count; state++)
    if (!run->frozen[state])
      run->rate = greater(run->rate, 1.02 * (double)exit_rate(process, state));
  run->rate = run->rate > 0 ? run->rate : 1 / run->horizon->length;
  run->jumps = process_with_room(run->moving_count, run->moving_count,
                                 (size_t)process_branch_count(process) + run->moving_count);
  for (uint32_t state = 0; state < process->state_count; state++) {
    if (run->frozen[state])
      continue;
    process_add_branch(&run->jumps, run->number[state],
                       (double)(1 - exit_rate(process, state) / run->rate));
    for (uint32_t b = process->first_branch[state]; b < process->first_branch[state + 1]; b++)
      if (process->target[b] != state)
        process_add_branch(&run->jumps, run->number[process->target[b]],
                           process->weight[b] / run->rate);
    process_end_choice(&run->jumps);
    process_end_state(&run->jumps);
  }
  run->jump_error = rounding_slack(process_longest_choice(&run->jumps));
}

static void jump(void *context, uint32_t begin, uint32_t end) {
  const Uniformisation *const run = context;
  const uint32_t *const first_branch = run->jumps.first_branch, *const target = run->jumps.target;
  const double *const weight = run->jumps.weight, *const now = run->now;
  double *const next = run->next;
  for (uint32_t state = begin; state < end; state++) {
    double sum = 0;
    for (uint32_t b = first_branch[state]; b < first_branch[state + 1]; b++)
      sum += weight[b] * now[target[b]];
    next[state] = sum > DBL_MIN * 0x1p20 ? sum : 0; // subnormal numbers are slow
  }
}

static void accumulate(Uniformisation *run) {
  const double weight = poisson_weight(&run->poisson, run->done, &run->rest);
  for (size_t i = 0; weight > 0 && i < run->wanted.count; i++)
    run->sum[i] += weight * run->now[run->number[run->wanted.items[i]]];
}

static double error_so_far(const Uniformisation *run) {
  const double first_order = (double)run->done * run->jump_error + rounding_slack(1000);
  return first_order * (1 + 2 * first_order);
}

// Every later vector is a mean of this one's entries.
static Bounds range_now(const Uniformisation *run) {
  Bounds range = run->frozen_range;
  for (uint32_t i = 0; i < run->moving_count; i++)
    range = bounds_hull(range, bounds_exactly(run->now[i]));
  return range;
}

// Before rounding and the start's gaps are allowed for.
static Bounds truncated(const Uniformisation *run, size_t index, Bounds range) {
  const uint32_t state = run->wanted.items[index];
  if (run->horizon->limit)
    range = bounds_hull(bounds_exactly(run->now[run->number[state]]), run->horizon->limit[state]);
  return (Bounds){run->sum[index] + run->rest * range.lo, run->sum[index] + run->rest * range.hi};
}

static bool go_on(void *context) {
  Uniformisation *const run = context;
  double *const old = run->now;
  run->now = run->next;
  run->next = old;
  run->done++;
  accumulate(run);
  if (run->done >= run->poisson.last)
    return false;
  if (run->done % JUMPS_BETWEEN_LOOKS != 0)
    return true;
  const Bounds range = range_now(run);
  const double precision = greater(run->effort->precision, error_so_far(run));
  for (size_t i = 0; i < run->wanted.count; i++)
    if (!bounds_within(truncated(run, i, range), precision))
      return !effort_spent(run->effort);
  return false;
}

static void write_values(const Uniformisation *run) {
  const Problem *const problem = run->problem;
  const double time = problem->gain ? run->horizon->length : 1;
  const double scale = problem->gain ? 1 / run->rate : 1;
  const Bounds range = range_now(run);
  for (uint32_t state = 0; state < problem->process->state_count; state++) {
    const Bounds start = run->start[state];
    if (!run->frozen[state])
      problem->value[state] = (Bounds){0, problem->top};
    else if (problem->gain && start.hi > 0)
      problem->value[state] = bounds_widen((Bounds){start.lo * time, start.hi * time}, DBL_EPSILON);
    else
      problem->value[state] = start;
  }
  for (size_t i = 0; i < run->wanted.count; i++) {
    const Bounds sum = truncated(run, i, range);
    const Bounds found = {sum.lo * scale,
                          sum.hi * scale * (1 + run->relative_gap) + run->absolute_gap * time};
    Bounds *const value = &problem->value[run->wanted.items[i]];
    *value = bounds_intersect(*value, bounds_widen(found, error_so_far(run)));
  }
}

void horizon_time(Problem *problem, const Horizon *horizon, const Effort *effort) {
  if (horizon->length <= 0)
    return;
  const uint32_t states = problem->process->state_count;
  Uniformisation run = {.problem = problem,
                        .horizon = horizon,
                        .effort = effort,
                        .start = problem->gain ? problem->gain : problem->value,
                        .frozen = allocate(states, sizeof(bool)),
                        .number = allocate(states, sizeof(uint32_t)),
                        .frozen_range = {INFINITY, 0},
                        .now = allocate(states, sizeof(double)),
                        .next = allocate(states, sizeof(double))};
  number_states(&run);
  build_jumps(&run);
  run.sum = allocate(run.wanted.count, sizeof(double));
  run.poisson = poisson_start((long double)run.rate * horizon->length, problem->gain != NULL);
  accumulate(&run);
  const Pieces pieces = rounds_split(&run.jumps, run.moving_count, PIECE_BRANCHES);
  if (run.wanted.count)
    rounds_run(&(Rounds){jump, go_on, &run}, &pieces, effort->jobs);
  write_values(&run);
  poisson_free(&run.poisson);
  process_free(&run.jumps);
  free(run.frozen);
  free(run.number);
  free(run.now);
  free(run.next);
  free(run.wanted.items);
  free(run.sum);
}
