// A job on its way through the pool. Its task's request is the job's "input". The task's answer is
// the result line: first the head, which is known beforehand, then the status and the rest.
#ifndef ROY_EXEC_JOB_H
#define ROY_EXEC_JOB_H

#include "proc/pool.h"
#include "roy-exec/frame.h"

typedef struct Stored Stored;

// A task's data.
typedef struct {
  SharedRecipe *shared; // NULL for an unknown experiment
  Stored *stored;       // what --resume's file has for it, if anything
  size_t head_length;
  uint64_t attempts, dismissal_key;
  bool reused, errored, skipped;
  bool all_true; // its preds

  // For --workdir.
  char *folder;
  size_t input_length; // of the request, without the folder that a persistent executor is told
  uint64_t campaign;
} Job;

static inline Job *job_of(const Task *task) { return task->data; }

// Fills a new task. The job counts as a user of its recipe until its result is written.
void job_begin(Task *task, const Frame *frame, Span input);

// The variables that a one-shot job gets, each followed by a NUL.
void job_add_variables(Buffer *variables, const Json *input);

#endif
