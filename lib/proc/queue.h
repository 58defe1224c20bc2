// What a pool's caller and its slots share: the tasks that wait for a slot, oldest first.
#ifndef ROY_PROC_QUEUE_H
#define ROY_PROC_QUEUE_H

#include "proc/pool.h"
#include "proc/prefetch.h"
#include "proc/worker.h"

#include <pthread.h>
#include <stdatomic.h>

// A task with the pool's own notes on it. A Task of the pool's is the start of its Ticket.
typedef struct Ticket {
  Task task;
  struct Ticket *next_waiting, *next_in_order;
  struct Ticket *ahead; // PREFETCH_TASKS later in order, or NULL
  uint64_t sequence;
  size_t bytes_added, bytes_finished; // its weight at those two times
  bool alone;                         // in doubt, so it must not share a batch
  atomic_bool finished;
  max_align_t data[];
} Ticket;

typedef struct {
  PoolSettings settings;
  size_t most_bytes;
  int stop, news; // event descriptors, for the slots and for the caller

  pthread_mutex_t lock;
  pthread_cond_t changed;
  Ticket *first, *last;
  size_t running;
  bool stopping;
  Error failure;

  atomic_size_t waiting, idle_slots, finished_bytes;
  atomic_uint_least64_t taken; // the sequence number of the oldest task
  atomic_bool throttled, failed;
} Queue;

// The tasks that a slot has taken on, all for one program.
typedef struct {
  Task *tasks[MOST_BATCH_TASKS];
  size_t count;
  bool alone;
} Claim;

// How many tasks the claimant would like for this program.
typedef size_t Appetite(const void *claimant, const Program *program);

bool queue_init(Queue *queue, const PoolSettings *settings, Error *error);
void queue_destroy(Queue *queue);

// The memory that a task holds.
size_t ticket_bytes(const Ticket *ticket);

// For the caller. The list is linked by `next_waiting`.
void queue_append(Queue *queue, Ticket *first, Ticket *last, size_t count);
void queue_note_taken(Queue *queue, uint64_t taken, size_t bytes_released);
void queue_stop(Queue *queue);

// For the slots. Adds to the claim, and tells whether it has any tasks now. With `wait`, it stays
// empty only when the pool is stopping.
bool queue_claim(Queue *queue, Claim *claim, bool wait, Appetite *appetite, const void *claimant);
void queue_finish(Queue *queue, Task *const *tasks, size_t count);

// The tasks, oldest first, will run again one at a time.
void queue_return(Queue *queue, Task *const *tasks, size_t count);
void queue_fail(Queue *queue, const Error *error);

#endif
