// A monitor's state, and what its files share.
//
// Rows only extend the atoms' tracks. Settling then works each live node out again from its first
// open position, operands first, and goes back down to drop what no node needs any more. That
// costs as much as is kept, so it waits for about as many new rows: time stays linear.
#ifndef ROY_LOGIC_MONITOR_STATE_H
#define ROY_LOGIC_MONITOR_STATE_H

#include "logic/monitor/graph.h"
#include "logic/monitor/track.h"

typedef struct {
  Track track;
  Position open;   // the track is final before this
  Position needed; // nobody reads the track before this
  Position used;   // of an until: its operands are final before this, and taken into account
  Position closes; // of a range
  bool live;

  Value value;        // of a first node
  double best, least; // of a first until: its value so far, and its hold's, both up to `used`
} NodeState;

// What a first until keeps with `explains`.
typedef struct {
  Reason reason;
  double *reals;
  Track reported; // the witnesses that it has told of
} Memo;

typedef struct {
  Position leaves;
  double value;
} Candidate;

// Those values in a window that no later one beats.
typedef struct {
  Candidate *items;
  size_t count, capacity, first;
} Candidates;

typedef struct {
  const Term *term;
  Track *track;
} LiveAtom;

struct Monitor {
  const Formula *formula;
  Timeline timeline;
  NodeState *states;
  Memo *memos;
  ARRAY(LiveAtom) atoms;

  size_t kept;       // segments and rows that the last settling left to be gone over again
  size_t unsettled;  // rows since then
  int64_t rested;    // rows at the last monitor_rest
  size_t rows_limit; // past this many, rows are compacted
  Position thinned;  // thin_waiting has been over the rows before this
  Time wakes[2];     // on BY_TIME and BY_ROWS: until then, only a changed atom is news
  bool stirred;      // there is news
  bool slides;       // a window is live
  bool done;
  double first_time; // of a simulated run

  Violated *violated;
  void *context;

  Candidates candidates[2];
  Track scratch[2];
};

static inline View monitor_view(const Monitor *monitor, Link link) {
  return (View){&monitor->states[link.node].track, link.negated};
}

// Of a first node.
static inline Value monitor_value(const Monitor *monitor, Link link) {
  return value_not_if(monitor->states[link.node].value, link.negated);
}

// The value of a witness that was not found, but might have been had the trace gone on.
static inline double monitor_cut_short(const Monitor *monitor) {
  return monitor->formula->options.margins ? -INFINITY : -1;
}

// operators.c
void update_atom(const Monitor *monitor, const Node *node, NodeState *state);
void update_range(Monitor *monitor, const Node *node, NodeState *state, Position from);
void update_and(const Monitor *monitor, const Node *node, NodeState *state, Position from);
void update_until(Monitor *monitor, const Node *node, NodeState *state, Position from);
void update_since(const Monitor *monitor, const Node *node, NodeState *state);
void update_first_until(Monitor *monitor, size_t index);

// window.c
void update_window(Monitor *monitor, const Node *node, NodeState *state, Position from);

// release.c: finds the live nodes, and drops what they do not need.
void release_unneeded(Monitor *monitor);

// thin.c. Before `limit`, only nodes that it may pass still read their operands.
bool thin_may_pass(const Monitor *monitor, const Node *node);
void thin_waiting(Monitor *monitor, Position limit);

// reason.c
void reason_remember(Monitor *monitor, size_t index, Position from);
void reason_report_violations(Monitor *monitor, size_t index, Position from);

#endif
