// Works a node's track out from those of its operands.
#include "logic/monitor/state.h"

static Value last_value(const Track *track) { return track->items[track->count - 1].value; }

void update_atom(const Monitor *monitor, const Node *node, NodeState *state) {
  const bool stays = monitor->timeline.forever || node->atom->kind == TERM_CONSTANT;
  state->track.tail = stays ? last_value(&state->track) : VALUE_UNKNOWN;
}

// In the timeline's coordinates.
static Reach placed(const Timeline *timeline, Reach reach) {
  if (reach.axis == BY_ROWS)
    return reach;
  const Time zero = timeline_time(timeline, timeline->origin);
  reach.low = reach.absolute ? timeline_time(timeline, reach.low) : zero + reach.low;
  if (reach.high != TIME_ENDLESS)
    reach.high = reach.absolute ? timeline_time(timeline, reach.high) : zero + reach.high;
  return reach;
}

static Value range_tail(const Timeline *timeline, const Reach *reach, Time next) {
  const bool endless = reach->high == TIME_ENDLESS;
  if (timeline->forever)
    return value_of(endless || (reach->axis == BY_ROWS && next <= reach->high));
  if (next > reach->high)
    return value_of(false);
  return endless && next >= reach->low ? value_of(true) : VALUE_UNKNOWN;
}

void update_range(Monitor *monitor, const Node *node, NodeState *state, Position from) {
  const Timeline *const timeline = &monitor->timeline;
  const Reach reach = placed(timeline, node->reach);
  const Position end = timeline->end;
  size_t hint = 0;
  const Position opens = timeline_first_at(timeline, reach.axis, reach.low, &hint);
  Position closes = end;
  if (reach.high != TIME_ENDLESS)
    closes = reach.axis == BY_ROWS ? timeline_first_at(timeline, BY_ROWS, reach.high, &hint) + 1
                                   : timeline_first_at(timeline, BY_TIME, reach.high + 1, &hint);
  if (closes > from)
    state->closes = position_min(closes, end);

  const Position steps[] = {from, position_max(from, opens), position_max(from, closes), end};
  for (size_t i = 0; i < 3; i++)
    if (steps[i] < position_min(steps[i + 1], end))
      track_append(&state->track, steps[i], value_of(i == 1));
  const Time next = timeline_coordinate(timeline, reach.axis, end);
  state->track.tail = range_tail(timeline, &reach, next);

  const Time wake = opens < end ? reach.high + 1 : reach.low;
  if (next <= reach.high && wake < monitor->wakes[reach.axis])
    monitor->wakes[reach.axis] = wake;
}

static Walk walk_operands(const Monitor *monitor, const Node *node, Position from) {
  return walk_start(monitor_view(monitor, node->operands[0]),
                    monitor_view(monitor, node->operands[1]), from, monitor->timeline.end);
}

void update_and(const Monitor *monitor, const Node *node, NodeState *state, Position from) {
  track_cut(&state->track, from);
  Walk walk = walk_operands(monitor, node, from);
  while (walk_next(&walk))
    track_append(&state->track, walk.start, value_and(walk.values[0], walk.values[1]));
  state->track.tail = value_and(view_tail(walk.views[0]), view_tail(walk.views[1]));
}

static bool reaches_past_last_row(const Monitor *monitor, const Node *until) {
  if (!until->range)
    return until->windowed;
  const Reach reach = placed(&monitor->timeline, monitor->formula->nodes[until->range].reach);
  const Time last = timeline_last(&monitor->timeline)->on[reach.axis];
  return last < (reach.high == TIME_ENDLESS ? reach.low : reach.high);
}

// The value of an until where the timeline ends.
static Value until_at_end(const Monitor *monitor, const Node *node) {
  const Value witness = view_tail(monitor_view(monitor, node->operands[0]));
  if (!monitor->timeline.finished)
    return (Value){-INFINITY, witness.high};
  const double missed =
      reaches_past_last_row(monitor, node) ? monitor_cut_short(monitor) : -INFINITY;
  return value_exactly(monitor->timeline.forever ? greater(missed, witness.low) : missed);
}

static Position operands_open(const Monitor *monitor, const Node *node) {
  const Position witness = monitor->states[node->operands[0].node].open;
  const uint32_t hold = node->operands[1].node;
  return hold ? position_min(witness, monitor->states[hold].open) : witness;
}

// Where the operands were final already, an open value only waits for the one at `stop`, and takes
// that as far as its own range allows.
static void narrow_waiting(Monitor *monitor, Track *track, Position from, Position stop,
                           Value awaited) {
  Track *const waiting = &monitor->scratch[1];
  waiting->count = 0;
  for (size_t i = track_index(track, from); from < stop && i < track->count; i++)
    if (track->items[i].start < stop)
      PUSH(*waiting, track->items[i]);
  track_cut(track, from);
  for (size_t i = 0; i < waiting->count; i++) {
    const Value old = waiting->items[i].value;
    track_append(track, position_max(from, waiting->items[i].start),
                 value_or(value_exactly(old.low), value_and(value_exactly(old.high), awaited)));
  }
}

void update_until(Monitor *monitor, const Node *node, NodeState *state, Position from) {
  const Position fresh = position_max(from, state->used);
  Track *const witnesses = &monitor->scratch[0], *const holds = &monitor->scratch[1];
  witnesses->count = holds->count = 0;
  Walk walk = walk_operands(monitor, node, fresh);
  while (walk_next(&walk)) {
    PUSH(*witnesses, (Segment){walk.start, walk.values[0]});
    PUSH(*holds, (Segment){walk.start, walk.values[1]});
  }
  Value later = until_at_end(monitor, node);
  for (size_t i = witnesses->count; i-- > 0;) {
    later = value_or(witnesses->items[i].value, value_and(holds->items[i].value, later));
    witnesses->items[i].value = later;
  }
  narrow_waiting(monitor, &state->track, from, fresh, later);
  for (size_t i = 0; i < witnesses->count; i++)
    track_append(&state->track, witnesses->items[i].start, witnesses->items[i].value);
  state->track.tail = view_tail(walk.views[0]);
  state->used = position_max(fresh, operands_open(monitor, node));
}

void update_since(const Monitor *monitor, const Node *node, NodeState *state) {
  track_cut(&state->track, state->open);
  Value earlier = state->track.count ? last_value(&state->track) : value_of(false);
  Walk walk = walk_operands(monitor, node, state->open);
  while (walk_next(&walk)) {
    earlier = value_or(walk.values[0], value_and(walk.values[1], earlier));
    track_append(&state->track, walk.start, earlier);
  }
  state->track.tail =
      value_or(view_tail(walk.views[0]), value_and(view_tail(walk.views[1]), earlier));
}

void update_first_until(Monitor *monitor, size_t index) {
  const Node *const node = &monitor->formula->nodes[index];
  NodeState *const state = &monitor->states[index];
  const Position from = state->used;
  Value best = value_exactly(state->best), least = value_exactly(state->least);
  for (Walk walk = walk_operands(monitor, node, from); walk_next(&walk);) {
    best = value_or(best, value_and(least, walk.values[0]));
    least = value_and(least, walk.values[1]);
    if (walk.start == state->used && value_is_known(walk.values[0]) &&
        value_is_known(walk.values[1])) {
      state->used = walk.stop;
      state->best = best.low;
      state->least = least.low;
    }
  }
  if (node->watched && monitor->violated)
    reason_report_violations(monitor, index, from);
  if (value_is_known(state->value))
    return;
  state->value = value_or(best, value_and(least, until_at_end(monitor, node)));
  if (monitor->memos && value_is_known(state->value))
    reason_remember(monitor, index, from);
}
