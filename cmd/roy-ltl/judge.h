// Reads inputs, judges their traces, and gathers what is to be written. One for each thread.
#ifndef ROY_LTL_JUDGE_H
#define ROY_LTL_JUDGE_H

#include "campaign/dismissal.h"
#include "roy-ltl/judgement.h"

typedef struct {
  Buffer records; // one a line
  Buffer faults;  // messages, each ending in a NUL
  uint64_t rows;
  bool any_false, any_undecided;
} Findings;

// Set the first four fields and leave the rest zero.
typedef struct {
  const Requirements *requirements;
  const TraceSettings *settings;

  // Called whenever there are findings. It may take them, or leave them to grow.
  bool (*offer)(void *context, Findings *findings, Error *error);
  void *context;

  Findings findings;
  ARRAY(Judgement *) spare;
  Judgement *current; // that took the last rows, while its trace is open
  Reals reals;
  const Json *given; // the result whose trace is being read
  Buffer place;
  bool reads_stdin;
  DismissalWatch dismissals;
} Judge;

bool judge_file(Judge *judge, const char *path, Error *error);
void judge_free(Judge *judge);

#endif
