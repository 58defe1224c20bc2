// The best distinct paths seen so far. A failing path outranks any other; then the reward decides.
#ifndef ROY_AST_BEST_H
#define ROY_AST_BEST_H

#include "episode.h"

enum { MAX_TOP = 10000 };

typedef struct {
  Seeds seeds;
  double *returns; // for each seed, the reward from its step on
  bool event;
  double reward;
  double dist;        // the last step's, or NaN
  uint64_t signature; // of the steps
  uint64_t identity;  // what sets it apart in its ranking
} Path;

// Best first. Owns the paths.
typedef ARRAY(Path *) Ranking;

// Set `size` and leave the rest zero.
typedef struct {
  size_t size;
  Ranking paths;

  // Other seeds that gave the steps of a path above. With discrete noise these are usually the
  // same run again, so they only fill places that would be empty or go to a path without the event.
  Ranking twins;
} Best;

Path *path_new(const Episode *episode);
void path_free(Path *path);

// Takes a copy of a whole episode, if it is good enough.
void best_offer(Best *best, const Episode *episode);

// Leaves the final choice in `paths`.
void best_settle(Best *best);

void best_free(Best *best);

#endif
