// Keeps memory flat: from the verdict down, each node says from where it still reads its operands.
#include "logic/monitor/state.h"

enum { SPARE_ROWS = 128 };

static void need(Monitor *monitor, Link link, Position from) {
  NodeState *const state = &monitor->states[link.node];
  state->needed = state->live ? position_min(state->needed, from) : from;
  state->live = true;
}

static void need_roots(Monitor *monitor) {
  const Formula *const formula = monitor->formula;
  for (size_t i = 0; i < formula->node_count; i++)
    monitor->states[i].live = false;
  need(monitor, formula->root, 0);
  for (size_t i = 0; i < formula->premise_count && monitor_verdict(monitor) != VERDICT_FALSE; i++)
    need(monitor, formula->premises[i].met, 0);
}

// An explanation goes back to operands whose work is done, so it keeps them as long as the node.
static Position reads_from(const Monitor *monitor, const Node *node, const NodeState *state) {
  const Timeline *const timeline = &monitor->timeline;
  const bool explained = node->looks_back ? window_explains_past(monitor->formula, node)
                                          : monitor->formula->options.explains;
  const Position from = explained ? state->needed : position_max(state->needed, state->open);
  switch (node->kind) {
  case NODE_WINDOW:
    // The next row may come at the very time of the last.
    return node->looks_back
               ? edge_from(timeline, &node->start, position_min(from, timeline->end - 1))
               : from;
  case NODE_UNTIL:
    return position_max(position_max(state->needed, state->open), state->used);
  case NODE_SINCE:
    return state->open;
  case NODE_FIRST_UNTIL:
    return state->used;
  default:
    return from;
  }
}

static bool reads_rows(const Monitor *monitor, const Node *node) {
  if (node->kind != NODE_WINDOW)
    return node->watched && monitor->violated;
  return monitor->timeline.signal || node->start.axis == BY_TIME || node->stop.axis == BY_TIME ||
         window_explains_past(monitor->formula, node);
}

// The rows at which something changes are those that an explanation may name.
static bool *mark_changes(const Monitor *monitor, size_t dense) {
  const Timeline *const timeline = &monitor->timeline;
  bool *const marked = allocate(timeline->rows.count, sizeof *marked);
  const Position limit = timeline->rows.items[dense].on[BY_POSITION];
  for (size_t i = 1; i < monitor->formula->node_count; i++) {
    const NodeState *const state = &monitor->states[i];
    if (state->live && monitor->formula->nodes[i].kind == NODE_RANGE)
      marked[timeline_index(timeline, state->closes - 1)] = true;
    size_t after = 0;
    for (size_t j = 0; state->live && j < state->track.count; j++) {
      if (state->track.items[j].start >= limit)
        break;
      after = timeline_search(timeline, BY_POSITION, state->track.items[j].start + 1, after);
      marked[after ? after - 1 : 0] = true;
    }
  }
  return marked;
}

static void release_rows(Monitor *monitor, Position from) {
  Timeline *const timeline = &monitor->timeline;
  if (timeline->rows.count <= monitor->rows_limit)
    return;
  const size_t dense = timeline_index(timeline, from - 1);
  bool *const marked = monitor->memos ? mark_changes(monitor, dense) : NULL;
  timeline_compact(timeline, marked, dense);
  free(marked);
  monitor->rows_limit = timeline->rows.count + timeline->rows.count / 2 + SPARE_ROWS;
}

void release_unneeded(Monitor *monitor) {
  const Timeline *const timeline = &monitor->timeline;
  Position rows_from = timeline->end, thin_limit = timeline->end;
  need_roots(monitor);
  monitor->atoms.count = monitor->kept = 0;
  monitor->done = true;
  for (size_t i = monitor->formula->node_count; i-- > 1;) {
    const Node *const node = &monitor->formula->nodes[i];
    NodeState *const state = &monitor->states[i];
    if (node_is_first(node))
      state->live = (state->live && !value_is_known(state->value)) || reads_rows(monitor, node);
    if (!state->live)
      continue;
    const Position from = reads_from(monitor, node, state);
    need(monitor, node->operands[0], from);
    need(monitor, node->operands[1], from);
    if (reads_rows(monitor, node))
      rows_from = position_min(rows_from, from);
    if (!thin_may_pass(monitor, node))
      thin_limit = position_min(thin_limit, from);
    if (node->kind == NODE_ATOM)
      PUSH(monitor->atoms, (LiveAtom){node->atom, &state->track});
    // A since goes on from the last value that is final.
    track_trim(&state->track, node->kind == NODE_SINCE
                                  ? position_min(state->needed, state->open - 1)
                                  : state->needed);
    monitor->kept += state->track.count - (state->track.count > 0);
    monitor->done = false;
  }
  if (rows_from < timeline->end)
    monitor->kept += timeline->rows.count - timeline_index(timeline, rows_from);
  thin_waiting(monitor, thin_limit);
  release_rows(monitor, rows_from);
}
