#include "measure.h"

#include "large.h"
#include "long_run.h"
#include "solve.h"

// Beyond so many steps, the unbounded value is worth finding: the horizon may be as good as
// endless.
#define LONG_HORIZON 5e4

static bool is_continuous(const Measuring *measuring) {
  return matrix_has(measuring->matrix, ROY_RATES);
}

static void open_all(const Measuring *measuring, Problem *problem) {
  const Matrix *const matrix = measuring->matrix;
  const Question *const question = measuring->question;
  const Context *const context = matrix->model->context;
  memset(problem->role, question->role, matrix->process.state_count);
  if (!matrix_has(matrix, ROY_GAME))
    return;
  bool *const allied = allocate(context->players.count, sizeof *allied);
  for (uint32_t player = 0; player < context->players.count; player++)
    allied[player] = question_includes(question, context, player);
  for (uint32_t state = 0; state < matrix->process.state_count; state++)
    if (matrix->owner.items[state] == ROY_NONE || !allied[matrix->owner.items[state]])
      problem->role[state] = role_opposite(question->role);
  free(allied);
}

static void fix(Problem *problem, uint32_t state, double value) {
  problem->role[state] = ROLE_FIXED;
  problem->value[state] = bounds_exactly(value);
}

static void record_choices(const Measuring *measuring, const Problem *problem) {
  for (uint32_t state = 0; measuring->schedule && state < problem->process->state_count; state++)
    if (problem->choice[state] != NOWHERE)
      PUSH(measuring->schedule->changes, (ChoiceChange){state, problem->choice[state], 0});
}

static void solve_unbounded(const Measuring *measuring, Problem *problem) {
  problem_solve(problem, &measuring->effort);
  record_choices(measuring, problem);
}

static void advance(const Measuring *measuring, Problem *problem, Horizon horizon) {
  horizon.schedule = measuring->schedule;
  (is_continuous(measuring) ? horizon_time : horizon_steps)(problem, &horizon, &measuring->effort);
}

// What the values tend to as the horizon recedes, or NULL if it is too near for that to help.
static Bounds *find_limit(const Measuring *measuring, const Problem *problem, double length) {
  const Process *const process = problem->process;
  double rate = !is_continuous(measuring);
  for (uint32_t c = 0; is_continuous(measuring) && c < process->choice_count; c++)
    rate = greater(rate, process_total_weight(process, c));
  if (length * rate < LONG_HORIZON || measuring->schedule)
    return NULL;
  const size_t size = process->state_count * sizeof(Bounds);
  Problem endless = *problem;
  endless.value = memcpy(allocate(size, 1), problem->value, size);
  Effort finer = measuring->effort;
  finer.precision /= 4;
  problem_solve(&endless, &finer);
  return endless.value;
}

// Before the window opens, the goal does not count and `hold` must hold.
static void wait_for_window(const Measuring *measuring, Problem *problem) {
  const PathShape *const path = &measuring->question->path;
  double length = path->from;
  open_all(measuring, problem);
  if (!is_continuous(measuring)) {
    advance(measuring, problem, (Horizon){1});
    length--;
  }
  for (uint32_t state = 0; measuring->hold && state < problem->process->state_count; state++)
    if (!measuring->hold[state])
      fix(problem, state, path->negated);
  advance(measuring, problem, (Horizon){length, measuring->wanted});
}

// A negation swaps the values of success and failure. Taking it from 1 would lose small values.
static void solve_until(const Measuring *measuring, Problem *problem) {
  const PathShape *const path = &measuring->question->path;
  const bool empty = path->from > path->to;
  problem->staying_is_top = path->negated;
  for (uint32_t state = 0; state < problem->process->state_count; state++) {
    problem->value[state] = bounds_exactly(path->negated);
    if (measuring->goal[state] && !empty)
      fix(problem, state, !path->negated);
    else if (measuring->hold && !measuring->hold[state])
      fix(problem, state, path->negated);
  }
  if (empty)
    return;
  if (isinf(path->to)) {
    solve_unbounded(measuring, problem);
  } else {
    Bounds *const limit = find_limit(measuring, problem, path->to - path->from);
    advance(measuring, problem,
            (Horizon){path->to - path->from, path->waits ? NULL : measuring->wanted, limit});
    free(limit);
  }
  if (path->waits)
    wait_for_window(measuring, problem);
}

static void solve_next(const Measuring *measuring, Problem *problem) {
  for (uint32_t state = 0; state < problem->process->state_count; state++)
    problem->value[state] =
        bounds_exactly(measuring->goal[state] != measuring->question->path.negated);
  horizon_steps(problem, &(Horizon){.length = 1, .schedule = measuring->schedule},
                &measuring->effort);
}

static const Rewards *find_rewards(const Measuring *measuring) {
  const Matrix *const matrix = measuring->matrix;
  for (size_t i = 0; i < matrix->rewards.count; i++)
    if (matrix->rewards.items[i].index == measuring->question->reward)
      return &matrix->rewards.items[i];
  return NULL;
}

// For each step, or unit of time: the state's reward, and what its actions are expected to earn.
static Bounds *find_gains(const Measuring *measuring) {
  const Process *const process = &measuring->matrix->process;
  const Rewards *const rewards = find_rewards(measuring);
  const bool counts_goal = measuring->question->ask == ASK_STEADY;
  Bounds *const gains = large_allocate(process->choice_count, sizeof *gains);
  for (uint32_t state = 0; state < process->state_count; state++)
    for (uint32_t c = process->first_choice[state]; c < process->first_choice[state + 1]; c++) {
      gains[c] =
          bounds_exactly(counts_goal ? measuring->goal[state]
                         : rewards   ? rewards->of_state.items[state] + rewards->of_choice.items[c]
                                     : 1);
      if (!counts_goal && gains[c].hi > 0)
        gains[c] = bounds_widen(gains[c], rounding_slack(2 * process_branches_of(process, c)));
    }
  return gains;
}

static void solve_with_gains(const Measuring *measuring, Problem *problem) {
  const Question *const question = measuring->question;
  if (question->ask == ASK_STEADY || question->ask == ASK_LONG_RUN) {
    long_run_solve(problem, &measuring->effort);
    record_choices(measuring, problem);
    return;
  }
  if (question->ask == ASK_CUMULATIVE && !isinf(question->path.to)) {
    advance(measuring, problem, (Horizon){question->path.to, measuring->wanted});
    return;
  }
  problem->staying_is_top = question->ask == ASK_REWARD_UNTIL;
  for (uint32_t state = 0; measuring->goal && state < problem->process->state_count; state++)
    if (measuring->goal[state])
      fix(problem, state, 0);
  solve_unbounded(measuring, problem);
}

static void solve_instant(const Measuring *measuring, Problem *problem) {
  const Rewards *const rewards = find_rewards(measuring);
  for (uint32_t state = 0; state < problem->process->state_count; state++)
    problem->value[state] = bounds_exactly(rewards ? rewards->of_state.items[state] : 1);
  advance(measuring, problem, (Horizon){measuring->question->path.to, measuring->wanted});
}

Bounds *measure_solve(const Measuring *measuring) {
  const Process *const process = &measuring->matrix->process;
  const Ask ask = measuring->question->ask;
  Problem problem = {.process = process,
                     .top = ask <= ASK_STEADY ? 1 : INFINITY,
                     .role = allocate(process->state_count, sizeof(Role)),
                     .value = large_allocate(process->state_count, sizeof(Bounds))};
  if (measuring->schedule)
    problem.choice = memset(allocate(process->state_count, sizeof(uint32_t)), 0xff,
                            process->state_count * sizeof(uint32_t));
  open_all(measuring, &problem);
  if (ask == ASK_UNTIL) {
    solve_until(measuring, &problem);
  } else if (ask == ASK_NEXT) {
    solve_next(measuring, &problem);
  } else if (ask == ASK_INSTANT) {
    solve_instant(measuring, &problem);
  } else {
    problem.gain = find_gains(measuring);
    solve_with_gains(measuring, &problem);
  }
  free(problem.gain);
  free(problem.role);
  free(problem.choice);
  return problem.value;
}
