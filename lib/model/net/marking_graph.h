// The marking graph, and what the class graph shares with it: states that begin with a marking.
#ifndef ROY_MODEL_NET_MARKING_GRAPH_H
#define ROY_MODEL_NET_MARKING_GRAPH_H

#include "model/net/layout.h"
#include "model/solving.h"

// The first member of a space's `self`.
typedef struct {
  const Model *source;
  const Net *net;
  Layout layout, old;
  bool timed; // it matters which transitions are enabled, even if they do not fire
} Markings;

// The first member of a worker.
typedef struct {
  const Markings *markings;
  uint32_t *enabled;
  RoyState seen;
  uint64_t *shown;
} MarkingWorker;

// Sets the target's self, and the functions of its space that look only at markings.
void markings_init(Markings *markings, const Model *source, Model *target);
void markings_release(void *pointer);

void marking_worker_init(MarkingWorker *worker, const Markings *markings);
void marking_worker_free(void *pointer);

bool markings_pump(void *worker, const Path *path, int64_t *growth);

Translated marking_graph_translate(const Model *source, Batch batch, const Request *request,
                                   Model *target, Error *error);

#endif
