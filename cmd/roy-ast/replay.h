// Runs recorded paths again, and writes a trace row for each step.
#ifndef ROY_AST_REPLAY_H
#define ROY_AST_REPLAY_H

#include "core/command.h"
#include "core/records.h"
#include "runner.h"

// A path that does not give its recorded outcome is a false verdict. When the runner stops, so does
// this.
bool replay_files(Runner *runner, const Texts *files, Format format, Verdicts *verdicts,
                  Error *error);

#endif
