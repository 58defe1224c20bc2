// One line of progress on standard error, when that is a terminal and the work has taken a while.
#ifndef ROY_CORE_PROGRESS_H
#define ROY_CORE_PROGRESS_H

#include <stdbool.h>

// Monotonic.
double clock_seconds(void);

// Cheap, and true a few times a second at most.
bool progress_due(void);
void progress_show(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Errors and output to the terminal do this for themselves.
void progress_clear(void);

#endif
