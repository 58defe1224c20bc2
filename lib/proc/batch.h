// A batch of requests to one worker, and the proof that each reply belongs to its request.
//
// A surplus line would shift every later reply onto the wrong task, so a reply counts only once it
// is confirmed. A reply that echoes its id confirms all before it. The rest are confirmed by a
// seal: the worker is sent the first byte of its next request, and when it has read that, it has
// written all it had to say about the batch. So a worker never gets a byte that is not a request's.
//
// A batch of one, or one that ends in an id, is sound without a seal. Where no request follows, it
// settles instead, and unless the worker was seen to be listening, the next batch opens with a
// seal. With at_most_once nothing is sealed, since a doubt could lead to no second try.
#ifndef ROY_PROC_BATCH_H
#define ROY_PROC_BATCH_H

#include "proc/pool.h"
#include "proc/stall.h"

typedef enum {
  BATCH_RUNNING,
  BATCH_ANSWERED, // call batch_seal or batch_settle
  BATCH_SEALING,
  BATCH_OVER,  // the tasks from `confirmed` on must run again
  BATCH_FAILED // called off, or the program is unusable
} BatchState;

typedef enum { SEAL_NONE, SEAL_OPENING, SEAL_SETTLING, SEAL_DUE, SEAL_SENT } Seal;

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
  const Task *successor;
  Stall stall;
} Batch;

// Borrows the tasks until it is over.
BatchState batch_begin(Batch *batch, Worker *worker, Task *const *tasks, size_t count,
                       Error *error);

// While running or sealing. Returns now and then even if nothing happens.
BatchState batch_advance(Batch *batch, Error *error);

// `successor` must be the first task of the worker's next batch.
BatchState batch_seal(Batch *batch, const Task *successor);

// Waits a moment for anything more that the worker has to say. It may stay BATCH_ANSWERED.
BatchState batch_settle(Batch *batch, Error *error);

// Whether tasks that were expected to be quick are so slow that others had better share them.
bool batch_is_worth_recalling(const Batch *batch);
BatchState batch_recall(Batch *batch);

void batch_free(Batch *batch);

#endif
