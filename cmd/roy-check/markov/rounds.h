// Repeating a sweep whose pieces can be worked on at once.
#ifndef ROY_MARKOV_ROUNDS_H
#define ROY_MARKOV_ROUNDS_H

#include "process.h"

enum { ROUNDS_MOST_PIECES = 64 };

typedef struct {
  uint32_t count;
  uint32_t first[ROUNDS_MOST_PIECES + 1]; // states
} Pieces;

// Splits the first `state_count` states into a power of two of pieces, each of at least about
// `branches`. The split does not depend on the threads, so neither do the results.
Pieces rounds_split(const Process *process, uint32_t state_count, uint32_t branches);

typedef struct {
  void (*sweep)(void *context, uint32_t begin, uint32_t end);
  bool (*go_on)(void *context); // after each round, on one thread
  void *context;
} Rounds;

void rounds_run(const Rounds *rounds, const Pieces *pieces, size_t jobs);

#endif
