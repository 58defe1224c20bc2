// One of a pool's threads, which runs one task or one batch at a time.
#ifndef ROY_PROC_SLOT_H
#define ROY_PROC_SLOT_H

#include "proc/queue.h"

// Works until the queue stops, then ends its children.
void slot_work(Queue *queue, size_t number);

#endif
