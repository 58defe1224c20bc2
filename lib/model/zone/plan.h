// What a zone graph must tell apart, worked out from the model and the queries.
#ifndef ROY_MODEL_ZONE_PLAN_H
#define ROY_MODEL_ZONE_PLAN_H

#include "model/model.h"
#include "model/zone/zone.h"

typedef enum {
  DEADLOCKS_ABSENT,  // there are none, or nobody asks
  DEADLOCKS_FLAGGED, // a zone that holds one is flagged, but extrapolation may have put it there
  DEADLOCKS_EXACT    // they have zones of their own, and extrapolation keeps to regions
} DeadlockMode;

// Starts as {0}, and owns its arrays. Clock c of the model is row c + 1 of a matrix.
typedef struct {
  const Model *model;
  size_t size;    // of a matrix
  uint32_t watch; // the row of a clock that the model never resets, if there is a window; else 0
  double scale;   // times are multiplied by it, to make them whole
  int32_t most;   // the largest constant

  // No zone straddles a cut. Cuts are the clock comparisons in queries, the ends of the window,
  // and the model's comparisons of two clocks, for which extrapolation alone is unsound. A cut on
  // one clock is an upper bound.
  Differences cuts;
  size_t opening, closing; // the window's cuts, or SIZE_MAX
  size_t window_cuts;      // how many of the first are those
  bool floating;     // the watch may start at any moment, and until then its cuts do not apply
  bool shows_clocks; // queries compare clocks
  int32_t *floor;    // for each row, the constant that the cuts add to its bounds; or -1

  DeadlockMode deadlocks;
  bool outlasts;     // the graph goes on after the window, since an observer cannot see it close
  bool follows_runs; // some query depends on where a run may end
  DbmPacking packing;
  uint64_t lane_tops;            // the top bit of each entry in a word
  size_t mark_words, zone_words; // these follow the variables in a packed state
} ZonePlan;

// False, with the reason, if the zone graph cannot decide the query.
bool zone_plan_accepts(const Model *model, const Query *query, Error *error);

// False likewise.
bool zone_plan(ZonePlan *plan, const Model *model, Batch batch, Error *error);
void zone_plan_set_deadlocks(ZonePlan *plan, DeadlockMode mode);
void zone_plan_free(ZonePlan *plan);

// Whether the answer depends on where the deadlocks are.
bool query_needs_deadlocks(const Query *query);

#endif
