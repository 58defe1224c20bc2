// The state class graph of a time net (Berthomieu and Diaz, 1991): a marking, and a matrix of
// bounds on when the enabled transitions may fire. Those with the interval [0,w[ are left out of
// it, since nothing ever constrains them.
//
// A query's time window is watched by two more timers, which belong to no place. Each is set so
// that firing it early or late only harms the run that is being looked for. If the window
// floats, a third one, which may fire at any moment, starts them.
#ifndef ROY_MODEL_NET_CLASS_GRAPH_H
#define ROY_MODEL_NET_CLASS_GRAPH_H

#include "model/explore/dbm.h"
#include "model/net/marking_graph.h"

// Bounds on the time from enabling to firing, in whole units, and on its negation.
typedef struct {
  DbmBound upper, lower;
} Timer;

typedef enum { PHASE_INSIDE, PHASE_BEFORE, PHASE_AFTER, PHASE_UNWATCHED } Phase;

// A state is the marking, then the phase if there is a window, and then the packed matrix.
typedef struct {
  Markings markings;
  double power, divisor; // a whole unit is divisor / power of the net's own
  DbmPacking packing;
  bool watches, floating;
  bool outlasts; // the graph goes on after the window, since an observer cannot see it close
  uint32_t opener, closer, starter; // timers, after those of the transitions
  Timer timers[];
} Classes;

static inline bool timer_is_free(Timer timer) {
  return timer.upper == DBM_NONE && timer.lower == DBM_ZERO;
}

static inline Phase class_phase(const Classes *classes, const uint64_t *words) {
  return classes->watches ? (Phase)words[classes->markings.layout.words] : PHASE_INSIDE;
}

static inline uint32_t class_timer_of(const Classes *classes, RoyAction action) {
  return action == ACTION_WINDOW_OPENS    ? classes->opener
         : action == ACTION_WINDOW_CLOSES ? classes->closer
         : action == ACTION_WATCH_STARTS  ? classes->starter
                                          : (uint32_t)action;
}

// Lists the timers that run, in order. The list needs room for all, and LAYOUT_OVERRUN more.
size_t class_timers(const Classes *classes, const uint64_t *words, uint32_t *list);

// Sets the functions of the space that look at matrices.
void class_space(Space *space);

bool class_realise(void *worker, const Path *path, PathRow *row, void *context, Error *error);

Translated class_graph_translate(const Model *source, Batch batch, const Request *request,
                                 Model *target, Error *error);

#endif
