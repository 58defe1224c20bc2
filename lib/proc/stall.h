// Tells a worker that will never reply from one that is slow, without sending it anything.
//
// A worker that only more input can wake has skipped a reply or not flushed it. Where that cannot
// be seen, one that listens for input before its very first reply has either finished the request
// or reads ahead of its work. So its input is closed: the first kind replies at once, as it exits.
// That could be chance, so it has to happen three times, after different waits.
#ifndef ROY_PROC_STALL_H
#define ROY_PROC_STALL_H

#include "proc/worker.h"

#define STALL_ADVICE                                                                               \
  "a persistent program must flush its output after each line, and not wait for the end of its "   \
  "input"

// Starts as {0} for each reply that is due.
typedef struct {
  bool is_stuck;     // only more input can wake it
  bool is_suspected; // it may be listening
  bool seemed_stuck, is_worth_testing;
  uint64_t progress;
  double looked_at, suspected_at, closed_at;
} Stall;

// Call a few times a second while a reply is due.
void stall_watch(Stall *stall, Worker *worker, double due_since, double now);

// For a worker that has never replied, it may close the input and set `closed_at`. The request may
// then have to be sent again.
void stall_test(Stall *stall, Worker *worker, double now);

typedef enum { STALL_ACCEPT, STALL_AGAIN, STALL_NEVER_FLUSHES } StallVerdict;

// When a reply comes after the input was closed.
StallVerdict stall_judge(const Stall *stall, Worker *worker, double now);

#endif
