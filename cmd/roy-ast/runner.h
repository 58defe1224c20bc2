// Runs episodes for every method. It alone spends the budget, offers enough seeds, asks the second
// simulator, keeps the best paths and checks that the simulators repeat themselves. Nothing it
// decides depends on the number of workers.
#ifndef ROY_AST_RUNNER_H
#define ROY_AST_RUNNER_H

#include "best.h"
#include "simulator/simulator.h"

// Labels of the random streams.
enum { STREAM_FRESH_SEEDS, STREAM_METHOD };

typedef enum {
  STOP_NONE,
  STOP_BUDGET,
  STOP_EARLY, // a signal or the time limit
  STOP_FAULT,
  STOP_UNREPEATABLE
} Stop;

enum { MAX_BATCH = 65536 };

typedef ARRAY(Episode *) Queue;

// Episodes that a simulator is busy with.
typedef struct {
  Queue episodes;
  Request request;
  uint64_t offered; // seeds, and so the most steps that they can take
} Wave;

// Set the first group of fields, call runner_start, and leave the rest zero.
typedef struct {
  Simulator *simulators[SIDES]; // borrowed; the second may be NULL
  uint64_t seed;
  uint64_t budget;
  double deadline;  // on clock_seconds
  size_t max_steps; // 0: the simulator must end each run itself
  size_t batch;     // 0: grows as the work goes on
  bool replaying;   // ask for states, and always run both simulators
  Best best;        // of size 0 to keep none

  Stop stop;
  Error error;   // why, from STOP_FAULT on
  Seeds culprit; // the seeds that caused it, if any did
  uint64_t spent, episodes;

  Random random;
  uint64_t reserve; // kept back to check the best paths
  uint64_t whole_episodes, whole_steps;
  size_t longest;
  uint64_t next_check; // in episodes
  double next_watch;   // when to see whether the output still has a reader
  Queue waiting[SIDES];
  Wave waves[MAX_OPEN_REQUESTS]; // a ring
  uint64_t launched, landed;
  uint64_t promised; // to the waves
  Episodes checks;
} Runner;

void runner_start(Runner *runner);

// Runs the episodes to their ends. False when the work must stop, for the reason in `stop`; some
// episodes may be done even then.
bool runner_run(Runner *runner, Episode *episodes, size_t count);

// runner_run in two halves, so that the simulator has work while the caller prepares more. The
// episodes must stay in place until they have been waited for, or any wait has returned false.
void runner_submit(Runner *runner, Episode *episodes, size_t count);
bool runner_await(Runner *runner, Episode *episodes, size_t count);

// Runs the first of these done episodes again, and stops the runner if the steps differ. Except in
// a replay, runner_run does this itself: often at first, and ever more rarely.
bool runner_check(Runner *runner, const Episode *episodes, size_t count);

// How many episodes a search should run at a time.
size_t runner_batch_size(const Runner *runner);

// Steps that a method may still spend.
uint64_t runner_left(const Runner *runner);

// The mean length of the episodes that ran to their ends; at least 1.
double runner_mean_length(const Runner *runner);

// Settles the best paths, and replays them as far as the budget allows.
void runner_finish(Runner *runner);

void runner_free(Runner *runner);

#endif
