// The three ways in which roy-sim runs a model.
#ifndef ROY_SIM_SIM_H
#define ROY_SIM_SIM_H

#include "model/load.h"
#include "model/sweep.h"

typedef struct {
  Texts operands, constants;
  const char *type, *event, *distance;
  uint64_t runs, steps, seed, jobs;
  double until;
  bool steps_given, job, serve, no_trace;
} SimSettings;

bool sim_run(SimSettings *settings, Error *error);

// Trace rows, for every point of the sweep.
bool traces_write(const SimSettings *settings, const ModelSource *source, Sweep *sweep,
                  Error *error);

// An executor, and a simulator for roy-ast. Both answer each line of standard input.
bool jobs_answer(const SimSettings *settings, const ModelSource *source, Sweep *sweep,
                 Error *error);
bool episodes_serve(const SimSettings *settings, const ModelSource *source, Sweep *sweep,
                    Error *error);

#endif
