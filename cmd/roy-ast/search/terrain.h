// What the default search has learnt about the simulator's scales, so that none need be assumed:
// `dist` may have any unit and origin, and the event need not come where it is zero.
#ifndef ROY_AST_TERRAIN_H
#define ROY_AST_TERRAIN_H

#include "../episode.h"

typedef struct {
  uint64_t episodes;

  // The least dist of any episode without the event, and the greatest that one started from.
  // Equal when dist tells nothing.
  double nearest, farthest;
  size_t longest;        // of the episodes, in steps
  double likeliest_step; // the greatest logprob of one step

  // The likeliest failure or, until there is one, the approach that came nearest.
  Seeds record;
  bool record_fails;
  double record_logprob, record_dist;
} Terrain;

Terrain terrain_unknown(void);

// True when the episode is the new record.
bool terrain_observe(Terrain *terrain, const Episode *episode);

// A dist as a part of the way to go: 0 at the nearest miss and 1 at the start.
double terrain_gap(const Terrain *terrain, double dist);

// About how much logprob it costs to go all the way. Positive.
double terrain_price(const Terrain *terrain);

// How often a try of so many steps can afford to run to its end instead: `usual` of the time, or
// less where whole runs are far longer.
double terrain_chance_to_finish(const Terrain *terrain, size_t steps, double usual);

void terrain_free(Terrain *terrain);

#endif
