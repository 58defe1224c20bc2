// A compiled formula: a few kinds of node, each after its operands, with negation on the edges.
#ifndef ROY_LOGIC_MONITOR_GRAPH_H
#define ROY_LOGIC_MONITOR_GRAPH_H

#include "logic/monitor.h"
#include "logic/monitor/timeline.h"

typedef enum {
  // These have a value at every position.
  NODE_ATOM,
  NODE_RANGE, // true on a fixed stretch of the trace
  NODE_AND,
  NODE_WINDOW, // the operand's greatest value from `start` up to, but not at, `stop`
  NODE_UNTIL,  // operands[1] U operands[0], without bounds; F has no operands[1]
  NODE_SINCE,

  // These have one at the first position alone, and so need not keep what they have seen.
  NODE_FIRST_UNTIL,
  NODE_FIRST_AND
} NodeKind;

// Node 0 stands for no operand, and is true.
typedef struct {
  uint32_t node;
  bool negated;
} Link;

// A closed interval, in the timeline's units unless it is absolute.
typedef struct {
  Axis axis;
  bool absolute;
  Time low, high; // TIME_ENDLESS for no end
} Reach;

// Which operand accounts for an "and" that holds.
typedef enum { BLAME_BOTH, BLAME_FIRST, BLAME_SECOND, BLAME_NEITHER_EVER } Blame;

typedef struct {
  NodeKind kind;
  Link operands[2];
  const Term *atom;
  Reach reach;      // of a range
  Edge start, stop; // of a window
  bool looks_back;
  uint32_t range; // of an until: the range that its operands[0] includes, or 0
  bool windowed;  // an until that a window bounds from outside
  bool watched;   // a G whose failures are violations

  const Expr *part; // what it stands for, unless it is only a piece of that
  bool part_negated;
  Blame blame;
} Node;

// True if the premise held anywhere that its implication was judged.
typedef struct {
  Link met;
  const Expr *expr;
} Premise;

struct Formula {
  FormulaOptions options;
  const Node *nodes;
  size_t node_count;
  Link root;
  const Premise *premises;
  size_t premise_count;
  bool has_time_bounds;
  bool explains_past; // no inner operator waits for later rows, so the past is still at hand
  TimeStyle time_style;
};

static inline Link link_not(Link link) { return (Link){link.node, !link.negated}; }

static inline bool node_is_first(const Node *node) { return node->kind >= NODE_FIRST_UNTIL; }

// Whether an explanation goes into this past window. One of many rows would have to keep them all.
static inline bool window_explains_past(const Formula *formula, const Node *node) {
  enum { MOST_ROWS = 10000 };
  return formula->explains_past && (node->start.axis != BY_ROWS || node->start.offset > -MOST_ROWS);
}

// ---- Building: build.c knows the nodes, and reach.c the bounds.

typedef struct {
  ARRAY(Node) nodes;
} Graph;

#define LINK_TRUE ((Link){0, false})

// Whether a value is wanted at every position, or at the first alone.
typedef enum { AT_EVERY, AT_FIRST } Place;

Link graph_atom(Graph *graph, const Term *atom);
Link graph_and(Graph *graph, Place place, Link first, Link second, Blame blame);

// These take operands that have a value at every position.
Link graph_at_first(Graph *graph, Link operand);
Link graph_until(Graph *graph, Place place, Reach reach, Link hold, Link witness);
Link graph_since(Graph *graph, Reach reach, Link hold, Link witness);

// An open bound may leave the reach empty, with `low` above `high`.
bool reach_compile(const Scope *scope, const Expr *expr, Formula *formula, Reach *reach,
                   Error *error);

#endif
