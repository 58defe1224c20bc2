// How high a run stayed above the event. Any gauge gives the same probability in the long run; a
// good one ranks runs by their chance of getting there, and gives it sooner.
#ifndef ROY_AST_GAUGE_H
#define ROY_AST_GAUGE_H

#include "../episode.h"

// Without a horizon, a step's height is its dist. With one, it is the way still to go over the root
// of the steps left for it, which is what a random walk's chance depends on.
typedef struct {
  size_t horizon;
  double origin; // the dist at which the event comes
} Gauge;

// The least height of any step. The event is below everything, so it reaches every level.
double gauge_height(Gauge gauge, const Episode *episode);

// How many seeds it took for the run to be sure of reaching this height.
size_t gauge_seeds_to_reach(Gauge gauge, const Episode *episode, double height);

#endif
