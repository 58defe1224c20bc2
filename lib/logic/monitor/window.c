// The greatest value in a sliding window, in one sweep: each segment of the operand enters the
// window at one position and leaves it at another, both in order.
#include "logic/monitor/state.h"

typedef struct {
  const Timeline *timeline;
  const Node *node;
  Track *out;
  Position at;            // `out` is written up to here
  Candidates *candidates; // for a value's low end, and for its high end
  size_t entry_hint, exit_hint;
} Sweep;

static inline void offer(Candidates *candidates, Position leaves, double value) {
  while (candidates->count > candidates->first &&
         candidates->items[candidates->count - 1].value <= value)
    candidates->count--;
  if (value > -INFINITY)
    PUSH(*candidates, (Candidate){leaves, value});
}

// Lowers *until to where the greatest leaves.
static inline double greatest(Candidates *candidates, Position at, Position *until) {
  while (candidates->first < candidates->count && candidates->items[candidates->first].leaves <= at)
    candidates->first++;
  if (candidates->first == candidates->count) {
    candidates->first = candidates->count = 0;
    return -INFINITY;
  }
  *until = position_min(*until, candidates->items[candidates->first].leaves);
  return candidates->items[candidates->first].value;
}

static inline void advance(Sweep *sweep, Position limit) {
  limit = position_min(limit, sweep->timeline->end);
  while (sweep->at < limit) {
    Position until = limit;
    const double low = greatest(&sweep->candidates[0], sweep->at, &until);
    const double high = greatest(&sweep->candidates[1], sweep->at, &until);
    track_append(sweep->out, sweep->at, (Value){low, high});
    sweep->at = until;
  }
}

static inline void enter(Sweep *sweep, Position start, Position leaves, Value value) {
  advance(sweep, edge_reaches(sweep->timeline, &sweep->node->stop, start + 1, &sweep->entry_hint));
  offer(&sweep->candidates[0], leaves, value.low);
  offer(&sweep->candidates[1], leaves, value.high);
}

static inline void pass(Sweep *sweep, Position start, Position stop, Value value) {
  const Timeline *const timeline = sweep->timeline;
  const Edge *const edge = &sweep->node->start;
  const bool stays = timeline->forever && stop == timeline->end && edge->axis == BY_TIME;
  enter(sweep, start, stays ? stop : edge_reaches(timeline, edge, stop, &sweep->exit_hint), value);
}

// A window of time that does not touch its own row may fit between two others, and see neither.
static void pass_between_gaps(Sweep *sweep, Position start, Position stop, Value value) {
  const Timeline *const timeline = sweep->timeline;
  const Time width = sweep->node->stop.offset - sweep->node->start.offset;
  const Row *row = timeline_last(timeline) - (size_t)(timeline->end - 1 - start);
  for (size_t left = (size_t)(stop - start) - 1; left > 0; left--, row++)
    if (row[1].on[BY_TIME] - row->on[BY_TIME] > width) {
      pass(sweep, start, row[1].on[BY_POSITION], value);
      start = row[1].on[BY_POSITION];
    }
  pass(sweep, start, stop, value);
}

// What lies past the end may not exist, and so can only raise a value's high end.
static Value past_the_end(const Monitor *monitor, const Node *node, Value tail) {
  if (!monitor->timeline.finished)
    return (Value){-INFINITY, tail.high};
  const bool sees_tail = monitor->timeline.forever && node->stop.axis == BY_ROWS;
  return value_exactly(greater(monitor_cut_short(monitor), sees_tail ? tail.low : -INFINITY));
}

static Value window_tail(const Timeline *timeline, const Node *node, const Track *out, Value tail) {
  if (node->looks_back)
    return timeline->forever ? out->items[out->count - 1].value : VALUE_UNKNOWN;
  return timeline->forever ? tail : (Value){-INFINITY, tail.high};
}

void update_window(Monitor *monitor, const Node *node, NodeState *state, Position from) {
  const Timeline *const timeline = &monitor->timeline;
  const View operand = monitor_view(monitor, node->operands[0]);
  const Position end = timeline->end;
  const bool minds_gaps = !timeline->signal && node->start.axis == BY_TIME &&
                          node->stop.axis == BY_TIME && node->start.shift == node->stop.shift;
  Sweep sweep = {timeline, node, &state->track, from, monitor->candidates};
  for (size_t i = 0; i < LENGTH(monitor->candidates); i++)
    monitor->candidates[i].first = monitor->candidates[i].count = 0;
  track_cut(&state->track, from);

  Position start = from < end ? position_max(0, edge_from(timeline, &node->start, from)) : end;
  if (timeline->forever && node->start.axis == BY_TIME)
    start = position_min(start, end - 1);
  for (size_t i = track_index(operand.track, start); start < end; i++) {
    const Position stop = view_stop(operand, i, end);
    const Value value = view_value(operand, i);
    if (value.high > -INFINITY && minds_gaps)
      pass_between_gaps(&sweep, start, stop, value);
    else if (value.high > -INFINITY)
      pass(&sweep, start, stop, value);
    start = stop;
  }
  if (!node->looks_back && (!timeline->forever || node->stop.axis == BY_ROWS))
    enter(&sweep, end, end, past_the_end(monitor, node, view_tail(operand)));
  advance(&sweep, end);
  state->track.tail = window_tail(timeline, node, &state->track, view_tail(operand));
}
