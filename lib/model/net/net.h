// A Petri net, perhaps with time. A reader builds it, from {0}, and net_finish checks it and binds
// it to a context. It owns all that it points to.
#ifndef ROY_MODEL_NET_NET_H
#define ROY_MODEL_NET_NET_H

#include "model/model.h"

#include <math.h>

// Queries compute with doubles, which are exact up to here.
#define NET_MOST_TOKENS ((INT64_C(1) << 53) - 1)
#define NET_UNINHIBITED INT64_MAX

enum { NET_MOST_NODES = 10000000, NET_MOST_PRIORITIES = 10000000 };

typedef enum { ARC_INPUT, ARC_OUTPUT, ARC_READ, ARC_INHIBITOR } ArcKind;

// All that joins one transition and one place. It is enabled with need <= tokens < below.
typedef struct {
  uint32_t transition, place;
  uint32_t variable; // the place's
  int64_t take, give, need, below;
} Arc;

typedef struct {
  double earliest, latest;
  bool earliest_open, latest_open;
} Timing;

#define TIMING_ANY ((Timing){0, INFINITY, false, true})

typedef struct {
  int64_t tokens;
  uint32_t variable;
  char *alias;                       // another name for queries, or NULL
  uint32_t first_tester, end_tester; // in `testers`: the arcs that test its tokens
} Place;

typedef struct {
  Timing timing;
  char *label; // or NULL
  uint32_t action;
  uint32_t clock;                        // ROY_NONE with the interval [0,w[
  uint32_t first_arc, end_test, end_arc; // arcs that test the marking come first
  uint32_t first_superior, end_superior; // in `priorities`
} Transition;

typedef struct {
  uint32_t low, high;
} Priority;

typedef struct {
  Names place_names, transition_names;
  ARRAY(Place) places;
  ARRAY(Transition) transitions;
  ARRAY(Arc) arcs;
  ARRAY(Priority) priorities; // transitively closed by net_finish
  uint32_t *testers;
  bool timed;
  uint32_t agenda; // the storage of a simulated run
  bool fractional; // some earliest time is not whole, so plain sums of delays would drift
  double grain;    // random delays are multiples of it
} Net;

// These declare the node if it is new.
uint32_t net_place(Net *net, Span name);
uint32_t net_transition(Net *net, Span name);

// Repeated arcs add up; of repeated tests, the strictest counts.
void net_add_arc(Net *net, uint32_t transition, uint32_t place, ArcKind kind, int64_t weight);

// Digits, perhaps followed by K, M, G, T, P or E.
bool net_parse_count(Span text, int64_t *count, Error *error);

// Applies the context's settings and declares the net's names. Messages lack the file's name.
bool net_finish(Net *net, Context *context, Error *error);

// The last part of that, for a net whose names are declared already.
bool net_link(Net *net, Error *error);

void net_free(Net *net);

static inline bool timing_is_empty(Timing timing) {
  return timing.earliest > timing.latest ||
         (timing.earliest == timing.latest && (timing.earliest_open || timing.latest_open));
}

static inline bool timing_is_any(Timing timing) {
  return timing.earliest == 0 && !timing.earliest_open && isinf(timing.latest);
}

// "[2,w["
void timing_describe(Timing timing, Buffer *out);

// By the marking alone, whatever the priorities.
static inline bool net_enables(const Net *net, uint32_t index, const int64_t *values) {
  const Transition *const transition = &net->transitions.items[index];
  for (uint32_t i = transition->first_arc; i < transition->end_test; i++) {
    const Arc *const arc = &net->arcs.items[i];
    if (values[arc->variable] < arc->need || values[arc->variable] >= arc->below)
      return false;
  }
  return true;
}

// Whether a transition of higher priority is enabled.
bool net_preempts(const Net *net, uint32_t transition, const int64_t *values);

// Sets the message for a place that would pass NET_MOST_TOKENS.
void net_overflow(const Net *net, uint32_t place, Error *error);

#endif
