// The command's main loop: jobs in, results out in job order.
#ifndef ROY_EXEC_RUNNER_H
#define ROY_EXEC_RUNNER_H

#include "roy-exec/settings.h"

// No child is left when it returns. After a signal it succeeds, having written what it could.
bool runner_run(const Settings *settings, Error *error);

#endif
