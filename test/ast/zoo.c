// Simulators of many kinds for the tests and benchmarks of roy-ast.
//
//   zoo KIND SIZE [hashed] [blind] [stairs] [shifted] [FAULT]
//
// hashed mixes each seed with those before it, blind gives no dist, stairs rounds it up to whole
// fives, and shifted gives it another unit and origin. A FAULT strikes at about one step in 5,000;
// if late, only after 10,000 runs.
#include "../../examples/stress/noise.h"

#include <roy/simulator.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **words;
static double size;
static bool hashed, blind, stairs, shifted;
static RoyStep (*advance)(uint64_t *noise);
static int horizon;

static double x, v;
static int steps, runs;
static bool over;
static uint64_t history;

static RoyStep reaching(double logprob, double margin) {
  return (RoyStep){logprob, margin <= 0, margin > 0 ? margin : 0};
}

static bool chance(uint64_t *noise, double p) { return fabs(noise_uniform(noise)) < p; }

// Walk1D, of 25 steps.
static RoyStep walk(uint64_t *noise) {
  const double z = noise_normal(noise);
  x += z;
  return reaching(normal_log_density(z), size - fabs(1 + x));
}

// Fails at SIZE heads in 40 tosses of a coin that shows heads one time in five.
static RoyStep coins(uint64_t *noise) {
  const bool heads = chance(noise, 0.2);
  x += heads;
  return reaching(log(heads ? 0.2 : 0.8), size - x);
}

// A queue of one grows with probability 0.3 and else shrinks, until it is empty or holds SIZE.
static RoyStep queue(uint64_t *noise) {
  const bool grows = chance(noise, 0.3);
  x += grows ? 1 : -1;
  over = x < 0;
  return reaching(log(grows ? 0.3 : 0.7), size - 1 - x);
}

// Reverts to its mean for 300 steps.
static RoyStep drift(uint64_t *noise) {
  const double z = noise_normal(noise);
  x = 0.9 * x + z;
  return reaching(normal_log_density(z), size - x);
}

// A swing, which must be pushed in time with its own motion, for 60 steps. The pushes are small, so
// their densities are above 1.
static RoyStep swing(uint64_t *noise) {
  const double z = noise_normal(noise);
  v += 0.1 * z - 0.25 * x - 0.02 * v;
  x += v;
  return reaching(normal_log_density(z) - log(0.1), size - x);
}

// Opens when SIZE throws of a die spell 0, 1, 2 and so on; it starts again at each wrong throw.
static RoyStep lock(uint64_t *noise) {
  const int face = (int)(fabs(noise_uniform(noise)) * 6);
  x = face == (int)x % 6 ? x + 1 : 0;
  return reaching(-log(6), size - x);
}

static bool has_word(const char *word) {
  for (char **known = words + 1; *known; known++)
    if (strcmp(*known, word) == 0)
      return true;
  return false;
}

bool roy_configure(int argc, char **argv) {
  static const struct {
    const char *name;
    RoyStep (*advance)(uint64_t *noise);
    int horizon;
  } KINDS[] = {{"walk", walk, 25},    {"coins", coins, 40}, {"queue", queue, -1},
               {"drift", drift, 300}, {"swing", swing, 60}, {"lock", lock, 30}};
  if (argc < 3)
    return false;
  words = argv;
  for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
    if (has_word(KINDS[i].name)) {
      advance = KINDS[i].advance;
      horizon = has_word("endless") ? -1 : KINDS[i].horizon;
    }
  size = strtod(argv[2], NULL);
  hashed = has_word("hashed");
  blind = has_word("blind");
  stairs = has_word("stairs");
  shifted = has_word("shifted");
  return advance != NULL;
}

void roy_initialize(void) {
  x = v = 0;
  steps = 0;
  runs++;
  over = false;
  if (!hashed || !has_word("forgetful"))
    history = 0;
}

static void strike(RoyStep *step) {
  if (has_word("crash") && signal(SIGSEGV, SIG_DFL) != SIG_ERR) // past a sanitizer's handler
    raise(SIGSEGV);
  if (has_word("exit"))
    exit(0);
  if (has_word("hang"))
    pause();
  if (has_word("nan"))
    step->logprob = NAN;
  if (has_word("chatty"))
    puts("hello from the simulator");
}

RoyStep roy_update(uint32_t seed) {
  history = history * 0x2545f4914f6cdd1dU + seed;
  uint64_t noise = hashed ? history : seed;
  RoyStep step = advance(&noise);
  steps++;
  if (stairs)
    step.dist = 5 * ceil(step.dist / 5);
  if (shifted)
    step.dist = 1e-4 * step.dist - 7;
  if (blind)
    step.dist = ROY_NO_DIST;
  if (seed % 5000 == 0 && (runs > 10000 || !has_word("late")))
    strike(&step);
  return step;
}

bool roy_is_terminal(void) { return over || steps == horizon; }
