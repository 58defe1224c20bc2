// Markov chains that walk among the runs that reach one level.
#ifndef ROY_AST_WALKERS_H
#define ROY_AST_WALKERS_H

#include "../runner.h"
#include "move.h"
#include "stats/interval.h"

typedef struct {
  Episode episode;
  double height;
  uint64_t root; // the plain sample that it descends from

  // Its last step:
  Move move;
  double former_height;
} Walker;

// Starts as {0}.
typedef ARRAY(Walker) Crowd;

// Sets the count; walkers keep their memory.
void crowd_resize(Crowd *crowd, size_t count);
void crowd_free(Crowd *crowd);

void walker_copy(Walker *copy, const Walker *walker);
void walker_swap(Walker *a, Walker *b);

// Set the first two fields and leave the rest zero.
typedef struct {
  Runner *runner;
  Random random;
  Crowd chains;
  Episodes proposals;
  Tally plain; // of all runs at the top level, which are independent samples
} Walkers;

// Takes one step in every chain; at the top level, of infinite height, that is a fresh sample.
// Returns how many chains moved. When the runner stops, those are the ones before the first run
// that was cut off, since the others would favour short runs.
size_t walkers_step(Walkers *walkers, const Level *level);

void walkers_free(Walkers *walkers);

#endif
