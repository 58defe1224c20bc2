// What the command line asks for.
#ifndef ROY_LTL_SETTINGS_H
#define ROY_LTL_SETTINGS_H

#include "trace/settings.h"

typedef struct {
  Texts operands; // the formula, unless there are formula files; then the traces
  Texts formula_files, definition_files;
  TraceSettings trace;
  bool suite, robustness, follow, signal;
  uint64_t examples;
  int format;
} LtlSettings;

#endif
