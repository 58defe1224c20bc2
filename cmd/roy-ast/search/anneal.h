// Simulated annealing over seed lists, in a few chains that restart. A chain trades likelihood
// against the distance still to go, at a rate that rises while it misses and falls while it fails,
// which keeps it on the edge of failure, where the likeliest failures lie.
#ifndef ROY_AST_ANNEAL_H
#define ROY_AST_ANNEAL_H

#include "archive.h"
#include "edit.h"

// The first polishes the best path, in short cool lives; the other starts afresh each time.
enum { CHAINS = 2 };

typedef struct {
  Seeds seeds; // up to the event, or the closest approach
  bool measured, event;
  double logprob, dist;

  double weight;          // the logprob that it would give to close the whole gap
  bool seeking;           // cares for nothing but distance, until its first failure
  double heat;            // its temperature at birth
  uint64_t age, lifetime; // in proposals
} Chain;

typedef struct {
  Edits edits;
  bool event; // of the chain as it was, like the next two
  double logprob, dist;
} Attempt;

// Set `terrain`, which is borrowed, and leave the rest zero.
typedef struct {
  const Terrain *terrain;
  Chain chains[CHAINS];
  Editor editor;
  uint64_t proposed, absorbed;
  ARRAY(Attempt) attempts; // of the present batch
} Annealer;

// Call before each batch.
void annealer_prepare(Annealer *annealer, Archive *archive, Random *random);

// Absorb the episodes in the order in which they were proposed.
void annealer_propose(Annealer *annealer, Random *random, Episode *episode);
void annealer_absorb(Annealer *annealer, Random *random, const Episode *episode);

void annealer_free(Annealer *annealer);

#endif
