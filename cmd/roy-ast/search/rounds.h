// The loop of every search: propose a batch, run it, learn from it. At first each round waits for
// the one before. Later, when each teaches little, one is prepared while others run.
#ifndef ROY_AST_ROUNDS_H
#define ROY_AST_ROUNDS_H

#include "../runner.h"

enum { ROUNDS = MAX_OPEN_REQUESTS };

// Set the first group of fields and leave the rest zero. The hooks may be NULL. `round` is below
// ROUNDS, and tells apart those that are under way.
typedef struct {
  Runner *runner;
  uint64_t patience; // episodes to run before each further round may be under way
  void *context;
  void (*propose)(void *context, size_t round, Episodes *batch); // they come as plain requests
  void (*learn)(void *context, size_t round, size_t index, const Episode *episode);

  Episodes batches[ROUNDS];
} Rounds;

// Makes the next batch, of plain requests, and takes its size off *iterations.
void rounds_next_batch(const Runner *runner, uint64_t *iterations, Episodes *batch);

// Runs that many episodes. False when the runner stops first.
bool rounds_run(Rounds *rounds, uint64_t iterations);

void rounds_free(Rounds *rounds);

#endif
