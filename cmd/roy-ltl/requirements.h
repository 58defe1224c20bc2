// The formulas to judge, read and compiled. Once read they never change, so threads may share them.
#ifndef ROY_LTL_REQUIREMENTS_H
#define ROY_LTL_REQUIREMENTS_H

#include "logic/monitor.h"
#include "logic/rows/features.h"
#include "logic/rows/names.h"
#include "roy-ltl/settings.h"

typedef struct {
  Span name, text, comment;
  Features features;
  const Formula *verdict;
  const Formula *margin; // NULL without --robustness
} Requirement;

// Starts as {0}, must not move, and owns everything in it.
typedef struct {
  ARRAY(Requirement) list;
  Names names; // numbered like the list
  Needs needs;
  size_t deadlock_column; // with --signal
  bool timed;

  const LtlSettings *settings;
  Areas *areas;
  Definitions definitions;
  Arena arena;
} Requirements;

// Call requirements_free whether or not this succeeds.
bool requirements_read(Requirements *requirements, const LtlSettings *settings, Error *error);
void requirements_free(Requirements *requirements);

#endif
