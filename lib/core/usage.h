// What the option table tells people and shells. Both print to standard output.
#ifndef ROY_CORE_USAGE_H
#define ROY_CORE_USAGE_H

#include "core/options.h"

void usage_help(const Command *command);

// Answers `roy-NAME --complete WORD...`, where the last word is being typed. The first line says
// whether the shell should add "files", "folders" or "nothing". Each other line is a candidate,
// perhaps with a tab and a description.
void usage_complete(const Command *command, int argc, char **argv);

#endif
