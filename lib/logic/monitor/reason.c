// Explanations: from a verdict down to the smallest part, and the row, that account for it.
#include "logic/monitor/state.h"

static Moment moment_at(const Timeline *timeline, Position position) {
  const size_t index = timeline_index(timeline, position);
  const Row *const row = &timeline->rows.items[index];
  if (!timeline->signal && row->on[BY_POSITION] != position)
    return (Moment){(uint64_t)position, TIME_UNKNOWN, NULL};
  const Position shown = position < POSITION_FAR / 2 ? position : row->on[BY_POSITION];
  const Time time = timeline->signal ? timeline->origin + (shown >> INSTANT_BITS) * TIME_PER_TICK
                                     : row->on[BY_TIME];
  return (Moment){(uint64_t)row->on[BY_ROWS], time,
                  timeline->reals.items + index * timeline->width};
}

static bool is_surely(Value value, bool truth) { return truth ? value.low > 0 : value.high < 0; }

static bool is_at(const Monitor *monitor, Link link, Position position, bool truth) {
  const View view = monitor_view(monitor, link);
  return link.node && view.track->count && view.track->items[0].start <= position &&
         is_surely(view_value(view, track_index(view.track, position)), truth);
}

// Moves the position on to the first, before `stop`, where the link surely has that truth.
static bool find(const Monitor *monitor, Link link, bool truth, Position *position, Position stop) {
  const View view = monitor_view(monitor, link);
  for (size_t i = track_index(view.track, *position); link.node && i < view.track->count; i++) {
    const Position start = position_max(*position, view.track->items[i].start);
    if (start >= stop)
      break;
    if (is_surely(view_value(view, i), truth)) {
      *position = start;
      return true;
    }
  }
  return false;
}

// The operand that accounts for the node's truth, with the position moved to where it does so.
static const Link *culprit(const Monitor *monitor, const Node *node, bool truth, Position *at) {
  const Timeline *const timeline = &monitor->timeline;
  const Link *const operands = node->operands;
  if (node->kind == NODE_AND && node->blame != BLAME_NEITHER_EVER) {
    if (truth)
      return node->blame == BLAME_BOTH ? NULL : &operands[node->blame == BLAME_SECOND];
    return &operands[!is_at(monitor, operands[0], *at, false)];
  }
  if (node->kind == NODE_WINDOW &&
      (!node->looks_back || window_explains_past(monitor->formula, node))) {
    const Position stop = position_min(edge_from(timeline, &node->stop, *at), timeline->end);
    *at = position_max(0, edge_from(timeline, &node->start, *at));
    const bool single =
        node->start.axis == node->stop.axis && node->start.offset == node->stop.offset;
    const bool has_culprit = truth || (single && node->stop.shift > node->start.shift);
    return has_culprit && find(monitor, operands[0], truth, at, stop) ? &operands[0] : NULL;
  }
  if (node->kind != NODE_UNTIL)
    return NULL;
  // Without the hold's past, a later witness or failure may be another one's.
  const Track *const hold = &monitor->states[operands[1].node].track;
  if (hold->items[0].start > *at)
    return NULL;
  return find(monitor, operands[!truth], truth, at, timeline->end) ? &operands[!truth] : NULL;
}

// A since's operands are long forgotten, but it turned true at a witness, and false where its hold
// failed.
static void recall_turn(const Monitor *monitor, size_t index, bool truth, Position at,
                        Reason *reason) {
  const Track *const track = &monitor->states[index].track;
  const Position turn = track->items[track_index(track, at)].start;
  const Link link = monitor->formula->nodes[index].operands[!truth];
  const Node *const cause = &monitor->formula->nodes[link.node];
  const Moment moment = moment_at(&monitor->timeline, turn);
  if ((truth || turn > 0) && cause->part && moment.reals)
    *reason = (Reason){cause->part, (truth != link.negated) != cause->part_negated, cause->atom,
                       moment, reason->from};
}

// With `stays`, it ends where it would have to go on to another position.
static void descend(const Monitor *monitor, Link link, bool truth, Position start, bool stays,
                    Reason *reason) {
  reason->at = reason->from = moment_at(&monitor->timeline, start);
  for (Position at = start; (at == start || !stays) && is_at(monitor, link, at, truth);) {
    const Node *const node = &monitor->formula->nodes[link.node];
    const Moment moment = moment_at(&monitor->timeline, at);
    truth ^= link.negated;
    if (node->part && (moment.reals || !reason->at.reals))
      *reason = (Reason){node->part, truth != node->part_negated, node->atom, moment, reason->from};
    if (node->kind == NODE_SINCE && monitor->formula->explains_past && !stays)
      recall_turn(monitor, link.node, truth, at, reason);
    const Link *const next = culprit(monitor, node, truth, &at);
    if (!next)
      return;
    link = *next;
  }
}

static Reason reason_of_first(const Node *node, bool truth) {
  return (Reason){.part = node->part, .holds = truth != node->part_negated};
}

static void explain_miss(const Monitor *monitor, const Node *node, Position from, Reason *reason) {
  const Timeline *const timeline = &monitor->timeline;
  const Position closes = node->range ? monitor->states[node->range].closes : timeline->end;
  if (find(monitor, node->operands[1], false, &from, closes)) {
    descend(monitor, node->operands[1], false, from, false, reason);
    return;
  }
  const Position last = position_max(closes - 1, 0);
  const Reach *const reach = &monitor->formula->nodes[node->range].reach;
  reason->at = reason->from = moment_at(timeline, last);
  if (node->range && reach->axis == BY_ROWS && reach->low == reach->high &&
      reach->high < timeline->added)
    descend(monitor, node->operands[0], false, last, false, reason);
}

void reason_remember(Monitor *monitor, size_t index, Position from) {
  const Node *const node = &monitor->formula->nodes[index];
  Memo *const memo = &monitor->memos[index];
  const bool truth = monitor->states[index].value.low > 0;
  memo->reason = reason_of_first(node, truth);
  if (truth && find(monitor, node->operands[0], true, &from, monitor->timeline.end))
    descend(monitor, node->operands[0], true, from, false, &memo->reason);
  else
    explain_miss(monitor, node, from, &memo->reason);
  memo->reason.from.reals = NULL;
  if (!memo->reason.at.reals)
    return;
  const size_t width = monitor->timeline.width;
  memo->reals = reallocate(memo->reals, width + 1, sizeof *memo->reals);
  memo->reason.at.reals = memcpy(memo->reals, memo->reason.at.reals, width * sizeof *memo->reals);
}

static void report_at(const Monitor *monitor, const Node *node, Position position) {
  Reason reason = reason_of_first(node, true);
  descend(monitor, node->operands[0], true, position, true, &reason);
  monitor->violated(monitor->context, &reason);
}

// In signal mode a violation may also begin between two rows.
static void report_stretch(const Monitor *monitor, const Node *node, Position start,
                           Position stop) {
  const Timeline *const timeline = &monitor->timeline;
  const Track *const track = &monitor->states[node->operands[0].node].track;
  size_t index = timeline_index(timeline, start);
  if (timeline->rows.items[index].on[BY_POSITION] < start) {
    if (track->items[track_index(track, start)].start == start)
      report_at(monitor, node, start);
    index++;
  }
  for (; index < timeline->rows.count && timeline->rows.items[index].on[BY_POSITION] < stop;
       index++)
    report_at(monitor, node, timeline->rows.items[index].on[BY_POSITION]);
}

void reason_report_violations(Monitor *monitor, size_t index, Position from) {
  const Node *const node = &monitor->formula->nodes[index];
  const Position end = monitor->timeline.end;
  Track *const reported = &monitor->memos[index].reported, *const now = &monitor->scratch[0];
  if (reported->count == 0)
    track_append(reported, 0, value_of(false));
  now->count = 0;
  const View witness = monitor_view(monitor, node->operands[0]);
  for (Walk walk = walk_start(witness, (View){reported, false}, from, end); walk_next(&walk);) {
    const bool violated = is_surely(walk.values[0], true);
    if (violated && !is_surely(walk.values[1], true))
      report_stretch(monitor, node, walk.start, walk.stop);
    track_append(now, walk.start, value_of(violated));
  }
  track_append(now, end, value_of(false));
  const Track old = *reported;
  *reported = *now;
  *now = old;
}

static Reason explain_first(const Monitor *monitor, Link link) {
  const Node *const node = &monitor->formula->nodes[link.node];
  if (node->kind == NODE_FIRST_UNTIL)
    return monitor->memos[link.node].reason;
  const bool truth = monitor->states[link.node].value.low > 0;
  if (truth && node->blame == BLAME_SECOND)
    return explain_first(monitor, node->operands[1]);

  // One false operand is enough, so the earlier decides; of two true ones, the later does.
  Reason reason = {0};
  bool found = false;
  for (size_t i = 0; i < 2; i++) {
    if (!is_surely(monitor_value(monitor, node->operands[i]), truth))
      continue;
    const Reason other = explain_first(monitor, node->operands[i]);
    if (!found || (truth ? other.at.row > reason.at.row : other.at.row < reason.at.row))
      reason = other;
    found = true;
  }
  if (node->part && (truth || node->blame == BLAME_NEITHER_EVER))
    return (Reason){node->part, truth != node->part_negated, NULL, reason.at, reason.at};
  return reason;
}

Reason monitor_reason(const Monitor *monitor) {
  return explain_first(monitor, monitor->formula->root);
}

const Expr *monitor_idle_premise(const Monitor *monitor) {
  const Formula *const formula = monitor->formula;
  for (size_t i = 0; i < formula->premise_count; i++)
    if (is_surely(monitor_value(monitor, formula->premises[i].met), false))
      return formula->premises[i].expr;
  return NULL;
}

bool monitor_is_truncated(const Monitor *monitor) { return isfinite(monitor_margin(monitor)); }
