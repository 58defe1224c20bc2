// A persistent child, which outlives its restarts so as to remember its pace.
#ifndef ROY_PROC_WORKER_H
#define ROY_PROC_WORKER_H

#include "proc/child.h"

enum { MOST_BATCH_TASKS = 256 };

typedef struct {
  const Program *program;
  size_t number; // its ROY_SLOT
  Child child;
  Buffer out, err;

  size_t batch_size;      // how many tasks to give it next
  double pace;            // seconds for each task in its last batch
  double startup_seconds; // from its last start to its first reply
  bool fresh;             // it has finished no batch since it started
  bool always_echoes;     // it has replied, and never without the id
  bool has_first_byte;    // of its next request, as a seal
  bool is_unsealed;       // it may have more to say about its last batch

  // For proc/stall.h.
  bool is_cleared; // of never flushing
  unsigned strikes;
  double patience;
} Worker;

// It is started later. `stop` is as in Child.
Worker *worker_new(const Program *program, size_t number, int stop);

// Returns 0 or an errno.
int worker_start(Worker *worker);

// Kills it if it is up, and returns its status. What it wrote stays in its buffers.
int worker_kill(Worker *worker);

// Sizes the next batch from how the last one went.
void worker_note_pace(Worker *worker, size_t tasks, double seconds, size_t reply_bytes);

// Passes what it wrote to standard error on to ours, but for the last `kept` bytes.
void worker_forward_errors(Worker *worker, size_t kept);

// Closes its input, lets it leave, and frees it.
void worker_free(Worker *worker);

#endif
