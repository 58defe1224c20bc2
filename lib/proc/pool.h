// The worker pool. Tasks run in the background, on one thread and child process for each slot, and
// come back in the order in which they were submitted. One thread calls these functions; it may
// use several pools at once.
//
//   Task *task = pool_add(pool, &program, id);   // as many as you like
//   buffer_printf(&task->request, "{\"id\":%d}\n", id);
//   ...
//   task = pool_next(pool, error);               // the oldest; see task->outcome, task->answer
//
// A persistent program gets quick tasks in batches and slow ones singly. After any fault it is
// restarted and the tasks in doubt run again one at a time, so only the guilty one is charged.
#ifndef ROY_PROC_POOL_H
#define ROY_PROC_POOL_H

#include "core/json.h"
#include "proc/run.h"

#define TASK_NO_ID UINT64_MAX

// The pool owns its tasks, and reuses them.
typedef struct {
  const Program *program; // must outlive the pool if persistent, else the task
  uint64_t id;            // a reply that has an "id" must have this one
  Buffer request;         // one line of JSON, with its LF
  Buffer answer;          // the caller's: any bytes, aligned for any type; empty at first
  Outcome outcome;
  void *data; // `data_size` bytes for the caller, zero at first
} Task;

// The hooks run on the slots' threads, several at once, but never two for one task or one slot.
typedef struct {
  size_t slots;
  size_t data_size;
  void *context;
  bool in_rounds; // the caller needs answers before it can add more, so delays leave slots idle

  // No task in doubt runs again: every fault is charged to the task whose reply was due.
  bool at_most_once;

  // Reads a persistent program's reply, an object, into task->answer. False makes it bad output,
  // with the error as its message. When a task runs again, so does this: overwrite, do not append.
  bool (*accept)(void *context, size_t slot, Task *task, const Json *reply, Error *error);

  // The rest are optional. Those that fail with an error stop the pool.

  // Runs a task whose program is not persistent, by completing `run` for run_program. `place` is
  // what its ROY_SLOT should be.
  bool (*run_once)(void *context, size_t slot, size_t place, Task *task, RunSettings run,
                   Error *error);

  // Asked before `prepare`. True finishes the task as it is, without running or concluding it.
  bool (*excuse)(void *context, size_t slot, Task *task);

  // Before each time that a task is started.
  bool (*prepare)(void *context, size_t slot, Task *task, Error *error);

  // Once the outcome is certain. Setting *again has the task run once more.
  bool (*conclude)(void *context, size_t slot, Task *task, bool *again, Error *error);

  // In pool_free, on the caller's thread, for each task that was never taken.
  void (*abandon)(Task *task);
} PoolSettings;

typedef struct Pool Pool;

// Children start when there is work for them, with ROY_SLOT in their environment.
Pool *pool_new(const PoolSettings *settings, Error *error);

// Abandons unfinished tasks and ends every child. Takes NULL.
void pool_free(Pool *pool);

// A new task, whose request the caller fills before its next call to the pool. Adding many before
// waiting is what lets them travel in batches. A task with no program only keeps a place in line.
Task *pool_add(Pool *pool, const Program *program, uint64_t id);

// Lets the slots start on the tasks added so far. pool_next and pool_wait do this too.
void pool_dispatch(Pool *pool);

// Waits for the oldest task, which must exist. It is valid until the next pool_next or pool_take.
// Fails when the program cannot be started or never flushes, when interrupt_signal() is set, and
// when standard output's reader has gone.
Task *pool_next(Pool *pool, Error *error);

// Tasks added and not yet taken.
size_t pool_pending(const Pool *pool);

// The rest is for a caller that streams tasks from an input.

// Whether to add more now: false when enough are waiting, or results fill the memory allowed.
bool pool_wants_more(Pool *pool);

// The oldest task if it is finished, else NULL. Take all that there are before waiting.
Task *pool_take(Pool *pool);

// Sleeps until some task has finished or `descriptor`, unless -1, is readable, and for a quarter of
// a second at most. Fails as pool_next.
bool pool_wait(Pool *pool, int descriptor, Error *error);

// Ends every child and thread. What had finished can still be taken.
void pool_stop(Pool *pool);

// Checks the "id" of a reply.
bool task_matches_id(const Task *task, const Json *id, Error *error);

#endif
