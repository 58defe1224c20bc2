// Matches the lines that a worker writes to the tasks of its batch.
#ifndef ROY_PROC_REPLIES_H
#define ROY_PROC_REPLIES_H

#include "proc/batch.h"

#define SURPLUS_LINE "wrote more than one line for a request"

typedef enum {
  LINE_GOOD,
  LINE_BAD,
  LINE_MISPLACED // it has another task's id
} LineVerdict;

// Reads the whole lines that have come. A bad one stays at the front of the worker's output.
LineVerdict replies_read(Batch *batch, Error *problem);

#endif
