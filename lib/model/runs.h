// Many numbered runs on all threads, taken strictly in the order of their numbers, since the order
// in which they finish would bias a stopping rule and change from one time to the next.
#ifndef ROY_MODEL_RUNS_H
#define ROY_MODEL_RUNS_H

#include "model/explore/explorer.h"

typedef struct {
  void *context;

  // Runs concurrently, and depends on the index alone.
  bool (*run)(void *context, size_t thread, uint64_t index, double *value, Error *error);

  // Gets each value in order. False stops.
  bool (*take)(void *context, uint64_t index, double value);

  uint64_t most;  // runs
  bool takes_all; // `take` seldom stops, so rounds may be long
} Runs;

typedef enum { RUNS_FAULT, RUNS_ALL, RUNS_STOPPED, RUNS_OUT_OF_TIME } RunsEnd;

RunsEnd runs_perform(const Runs *runs, Budget budget, Error *error);

#endif
