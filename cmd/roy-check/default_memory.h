// The default of --memory.
#ifndef ROY_CHECK_DEFAULT_MEMORY_H
#define ROY_CHECK_DEFAULT_MEMORY_H

#include <stddef.h>

// Half of what the machine has available, or of what the process's limits allow if that is less.
size_t default_memory(void);

#endif
