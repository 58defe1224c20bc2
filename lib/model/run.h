// The simulator: one random run of any model. What happens next is always drawn ahead, so the
// caller knows how long a state lasts, and whether it is a deadlock, before it moves on.
#ifndef ROY_MODEL_RUN_H
#define ROY_MODEL_RUN_H

#include "core/random.h"
#include "model/moments.h"
#include "model/race.h"

#include <math.h>

// One for each thread; it must not move. It owns its state.
typedef struct {
  RoySink sink; // first, so that a branch finds the rest
  const Model *model;
  RoyWork work;
  Random random; // the caller may replace it between steps

  RoyState state;
  double time, lost; // and what rounding has lost of it
  uint64_t steps;
  RoyAction last; // the action that led here, after the first step
  RoyDraw draw;   // what comes next; the delay is infinite if nothing does

  bool races; // the model has guards instead of a `draw`
  Race race;

  // For other models that have no `draw`: the next state is found when it is drawn.
  RoyState coming;
  Gather gather;
  double total, chosen; // weights of the branches so far
} Run;

// The random numbers of a numbered run: the same in every command.
static inline Random run_stream(uint64_t seed, uint64_t index) {
  return random_stream(seed, 0x72756e, index);
}

// Whether the model has what a run needs.
bool run_is_possible(const Model *model, Error *error);

void run_init(Run *run, const Model *model);
void run_free(Run *run);

// With several initial states, each is equally likely.
bool run_start(Run *run, Random random, Error *error);

// The state lasts for ever.
static inline bool run_is_over(const Run *run) { return isinf(run->draw.delay); }

static inline double run_time_after(const Run *run, double delay) {
  return moment_after(run->time, delay, &(double){run->lost});
}

static inline double run_next_time(const Run *run) { return run_time_after(run, run->draw.delay); }

// Only while the run is not over.
bool run_step(Run *run, Error *error);

// Its two halves: taking the step that was drawn, and drawing the next. Between them, the work's
// likelihood is that of the step just taken.
bool run_move(Run *run, Error *error);
bool run_draw(Run *run, Error *error);

// Lets time pass until a moment no later than run_next_time.
bool run_wait(Run *run, double time, Error *error);

#endif
