// Bounded until and since in terms of windows and the unbounded operators, after Donzé, Ferrère
// and Maler, "Efficient robust monitoring for STL" (CAV 2013).
#include "logic/monitor/graph.h"

static const Edge here = {BY_POSITION, 0, 0}, after_here = {BY_POSITION, 0, 1};

static Link add(Graph *graph, Node node) {
  PUSH(graph->nodes, node);
  return (Link){(uint32_t)graph->nodes.count - 1, false};
}

Link graph_atom(Graph *graph, const Term *atom) {
  return add(graph, (Node){.kind = NODE_ATOM, .atom = atom});
}

Link graph_and(Graph *graph, Place place, Link first, Link second, Blame blame) {
  const NodeKind kind = place == AT_FIRST ? NODE_FIRST_AND : NODE_AND;
  return add(graph, (Node){.kind = kind, .operands = {first, second}, .blame = blame});
}

static Link window(Graph *graph, Edge start, Edge stop, bool looks_back, Link operand) {
  return add(graph, (Node){.kind = NODE_WINDOW,
                           .operands = {operand},
                           .start = start,
                           .stop = stop,
                           .looks_back = looks_back});
}

static Edge shifted(Edge edge, int shift) {
  edge.shift += shift;
  return edge;
}

static bool is_everything(Reach reach) {
  return !reach.absolute && reach.low == 0 && reach.high == TIME_ENDLESS;
}

// For a reach that is the same from wherever it is asked for.
static Link within_range(Graph *graph, NodeKind kind, Reach reach, Link hold, Link witness) {
  Node node = {.kind = kind, .operands = {witness, hold}};
  if (!is_everything(reach)) {
    const Link range = add(graph, (Node){.kind = NODE_RANGE, .reach = reach});
    node.range = range.node;
    node.operands[0] = graph_and(graph, AT_EVERY, witness, range, BLAME_FIRST);
  }
  return add(graph, node);
}

Link graph_at_first(Graph *graph, Link operand) {
  return within_range(graph, NODE_FIRST_UNTIL, (Reach){.axis = BY_ROWS}, LINK_TRUE, operand);
}

static bool is_true(Link link) { return link.node == 0 && !link.negated; }

// The unbounded operator from the near edge of the window on, with `hold` on the way there.
static Link from_edge(Graph *graph, Link unbounded, Link hold, Edge near, bool looks_back) {
  const Link there = looks_back ? window(graph, shifted(near, -1), near, true, unbounded)
                                : window(graph, near, shifted(near, 1), false, unbounded);
  if (is_true(hold))
    return there;
  const Link broken = looks_back ? window(graph, near, after_here, true, link_not(hold))
                                 : window(graph, here, near, false, link_not(hold));
  return graph_and(graph, AT_EVERY, link_not(broken), there, BLAME_SECOND);
}

static Link sliding(Graph *graph, NodeKind kind, Reach reach, Edge start, Edge stop, Link hold,
                    Link witness) {
  const bool looks_back = kind == NODE_SINCE, bounded = reach.high != TIME_ENDLESS;
  if (bounded && is_true(hold))
    return window(graph, start, stop, looks_back, witness);
  Link link = add(graph, (Node){.kind = kind, .operands = {witness, hold}, .windowed = bounded});
  if (reach.low > 0)
    link = from_edge(graph, link, hold, looks_back ? stop : start, looks_back);
  if (!bounded)
    return link;
  const Link found = window(graph, start, stop, looks_back, witness);
  return graph_and(graph, AT_EVERY, found, link, BLAME_FIRST);
}

// A window of rows ends where its last row starts, which makes X look at a single position.
Link graph_until(Graph *graph, Place place, Reach reach, Link hold, Link witness) {
  if (place == AT_FIRST || reach.absolute)
    return within_range(graph, place == AT_FIRST ? NODE_FIRST_UNTIL : NODE_UNTIL, reach, hold,
                        witness);
  const Edge start = reach.low == 0 ? here : (Edge){reach.axis, reach.low, 0};
  const Edge stop = reach.axis == BY_TIME ? (Edge){BY_TIME, reach.high + 1, 0}
                    : reach.high == 0     ? after_here
                                          : (Edge){BY_ROWS, reach.high, 1};
  return sliding(graph, NODE_UNTIL, reach, start, stop, hold, witness);
}

Link graph_since(Graph *graph, Reach reach, Link hold, Link witness) {
  if (reach.absolute)
    return within_range(graph, NODE_SINCE, reach, hold, witness);
  const Edge start = reach.axis == BY_TIME ? (Edge){BY_TIME, -reach.high, 0}
                     : reach.high == 0     ? here
                                           : (Edge){BY_ROWS, 1 - reach.high, -1};
  const Edge stop = reach.low == 0 ? after_here : (Edge){reach.axis, 1 - reach.low, 0};
  return sliding(graph, NODE_SINCE, reach, start, stop, hold, witness);
}
