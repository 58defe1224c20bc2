// Judges a path formula on random runs, with a run and a monitor for each thread.
#ifndef ROY_CHECK_SIMULATION_JUDGE_H
#define ROY_CHECK_SIMULATION_JUDGE_H

#include "logic/monitor.h"
#include "model/probe.h"
#include "model/run.h"
#include "model/solving.h"

typedef struct {
  Run run;
  Probe probe;
  Monitor *monitor;
  RoyState later; // the run's state after a part of its delay
  Gather gather;
} Judge;

typedef struct {
  const Model *model;
  const Request *request;
  Arena arena;
  const Formula *formula;
  Constraints cuts; // where the formula compares clocks
  Judge **judges;   // each made by its own thread, so that they share no cache lines
  bool both_ends;   // a state also counts at the moment it is left, as in the search for deadlines
} Panel;

// Call panel_free whether or not it succeeds.
bool panel_init(Panel *panel, const Model *model, const Expr *path, const Request *request,
                Error *error);
void panel_free(Panel *panel);

// Undecided if the run was cut off. The thread's run stays where the verdict came.
bool panel_judge(Panel *panel, size_t thread, uint64_t index, Verdict *verdict, Error *error);

#endif
