// One run of roy-check: each point of the sweep is compiled, queried and answered in turn.
#ifndef ROY_CHECK_CHECK_H
#define ROY_CHECK_CHECK_H

#include "core/command.h"
#include "model/solving.h"

typedef enum { CHOOSE_AUTO, CHOOSE_EXACT, CHOOSE_NUMERIC, CHOOSE_STATISTICAL } MethodChoice;

typedef struct {
  Texts operands, constants, queries, query_files;
  const char *type;
  bool space, graph, routes, no_witness;
  int method; // a MethodChoice
  int format;
  uint64_t jobs, memory;
  double time_limit;
  Request request;
} CheckSettings;

bool check_run(const CheckSettings *settings, Verdicts *verdicts, Error *error);

#endif
