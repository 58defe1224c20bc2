// What roy-ast was asked to do, and doing it.
#ifndef ROY_AST_JOB_H
#define ROY_AST_JOB_H

#include "core/command.h"
#include "search/mcts.h"

typedef enum { METHOD_HYBRID, METHOD_MCTS, METHOD_MCTS_ONLINE, METHOD_RANDOM } Method;

extern const char *const METHOD_NAMES[];

// A count or time of 0 was not given.
typedef struct {
  const char *library, *against;
  Texts words, files;
  uint64_t max_steps, jobs, batch, seed;
  uint64_t budget, iterations;
  double time_limit, timeout;

  int method;
  MctsSettings mcts;
  uint64_t top, graph_nodes, samples;
  bool graph, replay, estimate;
  double confidence;
  int format;
} Settings;

bool job_run(const Settings *settings, Verdicts *verdicts, Error *error);

#endif
