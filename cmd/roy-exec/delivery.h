// Writes results to standard output so that a signal ends the command promptly and never in the
// middle of a line, even while the reader is not reading.
#ifndef ROY_EXEC_DELIVERY_H
#define ROY_EXEC_DELIVERY_H

#include "core/error.h"

// Call once, first.
void delivery_start(void);

// Writes the lines in output_buffer(). After a signal, it drops those that the reader will not
// take.
bool delivery_flush(Error *error);

#endif
