// Running on several threads.
#ifndef ROY_CORE_THREADS_H
#define ROY_CORE_THREADS_H

#include "core/error.h"

#include <pthread.h>

// The processors that this process may use.
size_t processors_available(void);

// Calls work(context, index) for each index below `count`, all at once, and waits for them. Index 0
// runs on the caller's thread. If the threads cannot all be started, no work is done.
bool threads_run(size_t count, void (*work)(void *context, size_t index), void *context,
                 Error *error);

// Lets threads act one at a time, in the order of their tickets, which count from 0.
typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t passed;
  _Atomic uint64_t current;
} Turns;

#define TURNS_START                                                                                \
  { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0 }

void turns_await(Turns *turns, uint64_t ticket);
void turns_pass(Turns *turns);

#endif
