// Simulated annealing over seed lists, in a few chains that restart. A chain trades likelihood
// against the distance still to go, at a rate that rises while it misses and falls while it fails,
// which keeps it on the edge of failure, where the likeliest failures lie.
#ifndef ROY_AST_ANNEAL_H
#define ROY_AST_ANNEAL_H

#include "archive.h"
#include "edit.h"

// The first polishes the best path, in short cool lives; the other starts afresh each time.
enum { CHAINS = 2 };

// How a run stood at the event, or at its closest approach.
typedef struct {
  bool event;
  double logprob, dist;
} Standing;

typedef struct {
  Seeds seeds; // up to the event, or the closest approach
  bool measured;
  Standing standing;

  double weight;          // the logprob that it would give to close the whole gap
  bool seeking;           // cares for nothing but distance, until its first failure
  double heat;            // its temperature at birth
  uint64_t age, lifetime; // in proposals
  uint64_t life;          // how often it has started
} Chain;

// What a proposal was made from.
typedef struct {
  size_t chain;
  uint64_t life;
  Edits edits;
  Standing standing;
} Attempt;

// Set `terrain`, which is borrowed, and leave the rest zero.
typedef struct {
  const Terrain *terrain;
  Chain chains[CHAINS];
  Editor editor;
  uint64_t proposed;
} Annealer;

// Call before each batch.
void annealer_prepare(Annealer *annealer, Archive *archive, Random *random);

Attempt annealer_propose(Annealer *annealer, Random *random, Episode *episode);
void annealer_absorb(Annealer *annealer, const Attempt *attempt, const Episode *episode,
                     Random *random);

void annealer_free(Annealer *annealer);

#endif
