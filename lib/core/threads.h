// Running on several threads.
#ifndef ROY_CORE_THREADS_H
#define ROY_CORE_THREADS_H

#include "core/error.h"

// The processors that this process may use.
size_t processors_available(void);

// Calls work(context, index) for each index below `count`, all at once, and waits for them. Index 0
// runs on the caller's thread. If the threads cannot all be started, no work is done.
bool threads_run(size_t count, void (*work)(void *context, size_t index), void *context,
                 Error *error);

#endif
