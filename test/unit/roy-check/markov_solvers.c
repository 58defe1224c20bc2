// The numeric solvers against closed forms, and against trying every strategy of small random
// games.
#include "check.h"
#include "core/random.h"
#include "roy-check/markov/horizon.h"
#include "roy-check/markov/long_run.h"
#include "roy-check/markov/solve.h"

#include <string.h>

enum { MOST_STATES = 6, MOST_CHOICES = 3, MOST_BRANCHES = 3, ROOM = MOST_STATES * MOST_CHOICES };

typedef enum { REACH, STAY, REWARD, TOTAL, AVERAGE, OBJECTIVES } Objective;

typedef struct {
  Process process;
  Objective objective;
  Role role[MOST_STATES];
  double fixed[MOST_STATES];
  Bounds gain[ROOM];
} Game;

static const Effort usual = {1e-7, INFINITY, 1 << 28, 2};
static const Effort iteration_only = {1e-7, INFINITY, 0, 2};

static Game random_game(Random *random) {
  const uint32_t states = 2 + (uint32_t)random_below(random, MOST_STATES - 1);
  Game game = {process_with_room(states, ROOM, ROOM * MOST_BRANCHES),
               (Objective)random_below(random, OBJECTIVES)};
  const uint64_t kind = random_below(random, game.objective == AVERAGE ? 3 : 5);
  for (uint32_t state = 0; state < states; state++) {
    const bool maximises = kind < 3 ? kind == 1 : random_below(random, 2);
    const bool fixed = game.objective != AVERAGE && state + 2 >= states && random_below(random, 4);
    game.role[state] = fixed ? ROLE_FIXED : maximises ? ROLE_MAXIMISE : ROLE_MINIMISE;
    game.fixed[state] = game.objective <= STAY && state % 2;
    for (uint64_t left = kind && !fixed ? 1 + random_below(random, MOST_CHOICES) : 1; left;
         left--) {
      const uint64_t branches = 1 + random_below(random, MOST_BRANCHES);
      for (uint64_t b = 0; b < branches; b++)
        process_add_branch(&game.process, (uint32_t)random_below(random, states),
                           branches == 3 ? (b ? 0.125 : 0.75) : 1 / (double)branches);
      if (game.objective >= REWARD && random_below(random, 2))
        game.gain[game.process.choice_count] = bounds_exactly((double)random_below(random, 5) / 4);
      process_end_choice(&game.process);
    }
    process_end_state(&game.process);
  }
  return game;
}

typedef struct {
  double move[MOST_STATES][MOST_STATES], gain[MOST_STATES];
} Dense;

static Dense squared(const Dense *dense, uint32_t states) {
  Dense next = {0};
  for (uint32_t i = 0; i < states; i++) {
    double total = 0;
    next.gain[i] = dense->gain[i];
    for (uint32_t j = 0; j < states; j++) {
      next.gain[i] += dense->move[i][j] * dense->gain[j];
      for (uint32_t k = 0; k < states; k++)
        next.move[i][j] += dense->move[i][k] * dense->move[k][j];
      total += next.move[i][j];
    }
    for (uint32_t j = 0; j < states; j++)
      next.move[i][j] = next.move[i][j] > 1e-100 ? next.move[i][j] / total : 0;
  }
  return next;
}

// Runs the chain for 2^26 steps, of which every other stays put.
static void chain_values(const Game *game, const uint32_t *choice, double *values) {
  const Process *const process = &game->process;
  Dense dense = {0};
  for (uint32_t state = 0; state < process->state_count; state++) {
    const uint32_t c = choice[state];
    dense.move[state][state] = game->role[state] == ROLE_FIXED ? 1 : 0.5;
    if (game->role[state] == ROLE_FIXED)
      continue;
    dense.gain[state] = game->gain[c].lo / 2;
    for (uint32_t b = process->first_branch[c]; b < process->first_branch[c + 1]; b++)
      dense.move[state][process->target[b]] += process->weight[b] / 2;
  }
  for (int i = 0; i < 26; i++)
    dense = squared(&dense, process->state_count);
  for (uint32_t state = 0; state < process->state_count; state++) {
    double reached = 0, staying = 0, average = 0;
    for (uint32_t end = 0; end < process->state_count; end++) {
      const double mass = dense.move[state][end];
      reached += game->role[end] == ROLE_FIXED ? mass * game->fixed[end] : 0;
      staying += game->role[end] == ROLE_FIXED ? 0 : mass;
      average += game->role[end] == ROLE_FIXED ? 0 : mass * game->gain[choice[end]].lo;
    }
    const double by_objective[OBJECTIVES] = {reached, reached + staying,
                                             staying > 0 ? INFINITY : dense.gain[state],
                                             average > 0 ? INFINITY : dense.gain[state], average};
    values[state] = by_objective[game->objective];
  }
}

// Steps through the choices of one side like an odometer.
static bool next_strategy(const Game *game, Role side, uint32_t *choice) {
  for (uint32_t state = 0; state < game->process.state_count; state++) {
    if (game->role[state] != side)
      continue;
    if (++choice[state] < game->process.first_choice[state + 1])
      return true;
    choice[state] = game->process.first_choice[state];
  }
  return false;
}

// What the side gets at best. With `both`, the other side answers each of its strategies.
static void best_values(const Game *game, Role side, bool both, const uint32_t *given,
                        double *best) {
  uint32_t choice[MOST_STATES];
  for (uint32_t state = 0; state < game->process.state_count; state++) {
    choice[state] = game->role[state] == side ? game->process.first_choice[state] : given[state];
    best[state] = side == ROLE_MAXIMISE ? 0 : INFINITY;
  }
  do {
    double values[MOST_STATES];
    if (both)
      best_values(game, role_opposite(side), false, choice, values);
    else
      chain_values(game, choice, values);
    for (uint32_t state = 0; state < game->process.state_count; state++)
      if (role_prefers(side, values[state], best[state]))
        best[state] = values[state];
  } while (next_strategy(game, side, choice));
}

static bool near(double a, double b, double tolerance) {
  return a == b || (isfinite(b) && fabs(a - b) <= tolerance * b);
}

static bool encloses(Bounds bounds, double truth, double tolerance) {
  return bounds.lo <= truth * (1 + tolerance) && truth * (1 - tolerance) <= bounds.hi &&
         bounds_within(bounds, 1e-6);
}

static void check_game(Game *game, const Effort *effort, uint64_t seed) {
  Role role[MOST_STATES];
  Bounds value[MOST_STATES];
  uint32_t choice[MOST_STATES];
  for (uint32_t state = 0; state < game->process.state_count; state++) {
    role[state] = game->role[state];
    value[state] = bounds_exactly(game->fixed[state]);
    choice[state] = game->process.first_choice[state];
  }
  const bool is_reward = game->objective == REWARD || game->objective == TOTAL;
  Problem problem = {&game->process,
                     game->gain,
                     is_reward ? INFINITY : 1,
                     game->objective == STAY || game->objective == REWARD,
                     role,
                     value,
                     choice};
  (game->objective == AVERAGE ? long_run_solve : problem_solve)(&problem, effort);

  double truth[MOST_STATES], against_maximiser[MOST_STATES], against_minimiser[MOST_STATES];
  best_values(game, ROLE_MAXIMISE, true, game->process.first_choice, truth);
  best_values(game, ROLE_MINIMISE, false, choice, against_maximiser);
  best_values(game, ROLE_MAXIMISE, false, choice, against_minimiser);
  for (uint32_t s = 0; s < game->process.state_count; s++) {
    const bool extreme = truth[s] == 0 || near(truth[s], problem.top, 1e-13);
    CHECKF(encloses(value[s], truth[s], 1e-11) && (!extreme || value[s].lo == value[s].hi),
           "seed %d objective %d state %u: %.17g is not in [%.17g, %.17g]", (int)seed,
           game->objective, s, truth[s], value[s].lo, value[s].hi);
    CHECKF(near(against_maximiser[s], truth[s], 1e-6) && near(against_minimiser[s], truth[s], 1e-6),
           "seed %d objective %d state %u: the strategies get %g and %g, not %g", (int)seed,
           game->objective, s, against_maximiser[s], against_minimiser[s], truth[s]);
  }
}

static void random_games_match_all_strategies(void) {
  for (uint64_t seed = 0; seed < 5000; seed++) {
    Random random = random_stream(seed, 0, 0);
    Game game = random_game(&random);
    check_game(&game, seed % 2 ? &usual : &iteration_only, seed);
    process_free(&game.process);
  }
}

static Problem problem_new(const Process *process, double top, Role role) {
  const Problem problem = {.process = process,
                           .gain = allocate(process->choice_count, sizeof(Bounds)),
                           .top = top,
                           .role = allocate(process->state_count, sizeof(Role)),
                           .value = allocate(process->state_count, sizeof(Bounds))};
  memset(problem.role, role, process->state_count);
  return problem;
}

static void problem_free(Problem *problem, Process *process) {
  free(problem->gain);
  free(problem->role);
  free(problem->value);
  process_free(process);
}

// States 0 to `last`, with a choice for each pair of weights.
static Process walk(uint32_t last, const double (*down_up)[2], uint32_t choices) {
  Process process = process_with_room(last + 1, (last + 1) * choices, 2 * (last + 1) * choices);
  for (uint32_t state = 0; state <= last; state++) {
    for (uint32_t c = 0; c < choices; c++) {
      process_add_branch(&process, state ? state - 1 : 0, down_up[c][0]);
      process_add_branch(&process, state < last ? state + 1 : last, down_up[c][1]);
      process_end_choice(&process);
    }
    process_end_state(&process);
  }
  return process;
}

#define CHECK_ENCLOSES(bounds, truth)                                                              \
  CHECKF(encloses(bounds, truth, 1e-12), "%.17g is not in [%.17g, %.17g]", (double)(truth),        \
         (bounds).lo, (bounds).hi)

static void gamblers_ruin_keeps_relative_precision(void) {
  for (int run = 0; run < 2; run++) {
    Process process = walk(200, (const double[][2]){{0.75, 0.25}}, 1);
    Problem problem = problem_new(&process, 1, ROLE_MAXIMISE);
    problem.role[0] = problem.role[200] = ROLE_FIXED;
    problem.value[200] = bounds_exactly(1);
    problem_solve(&problem, run ? &usual : &iteration_only);
    for (int state = 1; state < 200; state += 33)
      CHECK_ENCLOSES(problem.value[state], (pow(3, state) - 1) / (pow(3, 200) - 1));
    problem_free(&problem, &process);
  }
}

// It takes about 3^25 steps to get out, but the chain mixes in a hundred.
static void iteration_finds_a_long_wait(void) {
  Process process = walk(25, (const double[][2]){{0.75, 0.25}}, 1);
  Problem problem = problem_new(&process, INFINITY, ROLE_MAXIMISE);
  problem.role[25] = ROLE_FIXED;
  problem.staying_is_top = true;
  double wait = 0, climb = 0;
  for (int state = 0; state < 25; state++) {
    problem.gain[state] = bounds_exactly(1);
    wait += climb = 4 + 3 * climb;
  }
  problem_solve(&problem, &iteration_only);
  CHECK_ENCLOSES(problem.value[0], wait);
  problem_free(&problem, &process);
}

// Iteration would need 10^8 sweeps for the fair walk, which is the best one and the slowest.
static void strategies_improve_where_iteration_is_slow(void) {
  enum { LAST = 3000 };
  for (int run = 0; run < 2; run++) {
    Process process =
        walk(LAST, (const double[][2]){{run ? 0.25 : 0.75, run ? 0.75 : 0.25}, {0.5, 0.5}}, 2);
    Problem problem = problem_new(&process, 1, run ? ROLE_MINIMISE : ROLE_MAXIMISE);
    problem.role[0] = problem.role[LAST] = ROLE_FIXED;
    problem.value[LAST] = bounds_exactly(1);
    problem_solve(&problem, &usual);
    CHECK_ENCLOSES(problem.value[LAST / 3], 1.0 / 3);
    problem_free(&problem, &process);
  }
}

static void a_queue_has_its_geometric_steady_state(void) {
  for (int run = 0; run < 2; run++) {
    Process process = walk(100, (const double[][2]){{6, 2}}, 1);
    Problem problem = problem_new(&process, 1, ROLE_MAXIMISE);
    problem.gain[100] = bounds_exactly(1);
    long_run_solve(&problem, run ? &usual : &iteration_only);
    CHECK_ENCLOSES(problem.value[7], 2 / (pow(3, 101) - 1));
    problem_free(&problem, &process);
  }
}

static void two_states_follow_their_exponential(void) {
  for (int power = -6; power <= 8; power++) {
    const double time = pow(31, power);
    Process process = walk(1, (const double[][2]){{3, 2}}, 1);
    Problem problem = problem_new(&process, INFINITY, ROLE_MAXIMISE);
    Problem instant = problem;
    instant.gain = NULL;
    problem.gain[1] = problem.value[1] = bounds_exactly(1);
    horizon_time(&instant, &(Horizon){time}, &usual);
    CHECK_ENCLOSES(problem.value[0], -0.4 * expm1(-5 * time));
    horizon_time(&problem, &(Horizon){time}, &usual);
    const double series = time * time * (1 - 5 * time / 3 + 25 * time * time / 12);
    CHECK_ENCLOSES(problem.value[0], time < 1e-4 ? series : 0.4 * time + 0.08 * expm1(-5 * time));
    problem_free(&problem, &process);
  }
}

static void a_rare_erlang_keeps_relative_precision(void) {
  Process process = walk(60, (const double[][2]){{1e-300, 1}}, 1);
  Problem problem = problem_new(&process, 1, ROLE_MAXIMISE);
  Problem timed = problem;
  timed.gain = NULL;
  problem.role[60] = ROLE_FIXED;
  problem.value[60] = bounds_exactly(1);
  horizon_time(&timed, &(Horizon){2}, &usual);
  double tail = 0;
  for (int jumps = 60; jumps < 100; jumps++)
    tail += exp(-2) * pow(2, jumps) / tgamma(jumps + 1);
  CHECK_ENCLOSES(problem.value[0], tail);
  problem_free(&problem, &process);
}

int main(void) {
  RUN(random_games_match_all_strategies);
  RUN(gamblers_ruin_keeps_relative_precision);
  RUN(iteration_finds_a_long_wait);
  RUN(strategies_improve_where_iteration_is_slow);
  RUN(a_queue_has_its_geometric_steady_state);
  RUN(two_states_follow_their_exponential);
  RUN(a_rare_erlang_keeps_relative_precision);
  return checks_done();
}
