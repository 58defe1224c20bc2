// A batch of requests to one worker, and the proof that each reply belongs to its request.
//
// A surplus line would shift every later reply onto the wrong task, so a reply counts only once it
// is confirmed. A reply that echoes its id confirms all before it. The rest are confirmed by a
// seal: the worker is sent a space, and when it has read that, it has written all it had to say
// about the batch. Where no request will follow, the end of its input stands in for the space.
#ifndef ROY_PROC_BATCH_H
#define ROY_PROC_BATCH_H

#include "proc/pool.h"
#include "proc/probe.h"

typedef enum {
  BATCH_RUNNING,
  BATCH_ANSWERED, // call batch_seal
  BATCH_SEALING,
  BATCH_OVER,  // the tasks from `confirmed` on must run again
  BATCH_FAILED // called off, or the program is unusable
} BatchState;

typedef enum { SEAL_NONE, SEAL_DUE, SEAL_SPACE, SEAL_END_OF_INPUT } Seal;

// Set the first two fields once; the batch owns its parser and buffer.
typedef struct {
  const PoolSettings *settings;
  size_t slot;
  JsonParser *parser;
  Buffer requests;

  Worker *worker;
  Task *const *tasks;
  size_t count, answered;
  size_t confirmed; // these have their outcome: a reply, or a fault that is surely their own
  bool last_echoed, only_echoes;
  size_t scanned, reply_bytes;
  double started_at, replied_at, longest_gap;
  Seal seal;
  Probe probe;
} Batch;

// Borrows the tasks until it is over.
BatchState batch_begin(Batch *batch, Worker *worker, Task *const *tasks, size_t count,
                       Error *error);

// While running or sealing. Returns now and then even if nothing happens.
BatchState batch_advance(Batch *batch, Error *error);

void batch_seal(Batch *batch, bool is_last);

// Whether tasks that were expected to be quick are so slow that others had better share them.
bool batch_is_worth_recalling(const Batch *batch);
BatchState batch_recall(Batch *batch);

void batch_free(Batch *batch);

#endif
