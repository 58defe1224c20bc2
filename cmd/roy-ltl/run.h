// The whole command: judges the inputs, several at once, and writes their results in order.
#ifndef ROY_LTL_RUN_H
#define ROY_LTL_RUN_H

#include "core/command.h"
#include "roy-ltl/settings.h"

bool ltl_run(const LtlSettings *settings, Verdicts *verdicts, Error *error);

#endif
