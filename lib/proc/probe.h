// Tells a worker that never flushes its output from one that is slow, while its first reply is due.
//
// A worker that reads a further space without having replied has either finished the request or
// reads ahead of its work. So its input is closed: the first kind replies at once, as it exits.
// That could be chance, so it has to happen twice, after different waits, to the same request.
#ifndef ROY_PROC_PROBE_H
#define ROY_PROC_PROBE_H

#include "proc/worker.h"

#define PROBE_ADVICE                                                                               \
  "a persistent program must flush its output after each line, and not wait for the end of its "   \
  "input"

typedef enum {
  PROBE_UNREAD,
  PROBE_WORKING,
  PROBE_LISTENING, // it took the space
  PROBE_CLOSED
} ProbeStage;

// Starts as {0} for each request.
typedef struct {
  ProbeStage stage;
  double since, read_at;
} Probe;

typedef enum { PROBE_SLOW, PROBE_AGAIN, PROBE_NEVER_FLUSHES } ProbeVerdict;

// Call a few times a second until the reply comes.
void probe_advance(Probe *probe, Worker *worker, double now);

// When a reply comes in PROBE_CLOSED.
ProbeVerdict probe_judge(const Probe *probe, Worker *worker, double now);

#endif
