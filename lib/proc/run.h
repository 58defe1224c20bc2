// Runs a program once, from start to end.
#ifndef ROY_PROC_RUN_H
#define ROY_PROC_RUN_H

#include "proc/outcome.h"
#include "proc/program.h"

// All but `input` may be left zero.
typedef struct {
  Span input;      // its standard input, which it need not read
  Span variables;  // more of the environment: each NAME=VALUE ends in a NUL
  size_t most_out; // more standard output than this is bad output; 0 for no limit
  size_t kept_out; // past this, only its tail is kept, and outcome->is_cut is set; 0 keeps all
  bool is_terse;   // a hint that it will write little
  const int *stop; // a descriptor that becomes readable to call the run off
} RunSettings;

// Whatever the program does is an outcome, and nothing that it started is left running. Fails only
// when it cannot be started at all, or is called off or interrupted.
bool run_program(const Program *program, const RunSettings *settings, Outcome *outcome,
                 Error *error);

#endif
