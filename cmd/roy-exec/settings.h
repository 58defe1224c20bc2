// What the command line asks for.
#ifndef ROY_EXEC_SETTINGS_H
#define ROY_EXEC_SETTINGS_H

#include "core/options.h"

typedef enum { KEEP_ALL, KEEP_FAILED, KEEP_NONE } Keep;

typedef struct {
  Texts files, specs, command;
  uint64_t slots, retries, max_errors;
  double timeout; // 0 leaves it to each job
  bool persistent, one_shot, exit_code, enter_workdir, quiet;
  const char *fail_codes, *workdir, *resume;
  int keep; // a Keep
} Settings;

#endif
