// What is known of a part of the formula along the trace, as a step function.
//
// Truth and margins share one scale, on which "and" is the least, "or" the greatest and "not" the
// negative. True is infinity. A verdict that only the trace's end gave is 1 or -1. What later rows
// may still change is a range, and it only ever narrows.
#ifndef ROY_LOGIC_MONITOR_TRACK_H
#define ROY_LOGIC_MONITOR_TRACK_H

#include "logic/monitor/timeline.h"

#include <math.h>

typedef struct {
  double low, high;
} Value;

#define VALUE_UNKNOWN ((Value){-INFINITY, INFINITY})

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline Value value_exactly(double x) { return (Value){x, x}; }
static inline Value value_of(bool truth) { return value_exactly(truth ? INFINITY : -INFINITY); }
static inline bool value_is_known(Value a) { return a.low == a.high; }

static inline Value value_not_if(Value a, bool negated) {
  return negated ? (Value){-a.high, -a.low} : a;
}

static inline Value value_and(Value a, Value b) {
  return (Value){lesser(a.low, b.low), lesser(a.high, b.high)};
}

static inline Value value_or(Value a, Value b) {
  return (Value){greater(a.low, b.low), greater(a.high, b.high)};
}

// Lasts until the next segment starts, or the timeline ends.
typedef struct {
  Position start;
  Value value;
} Segment;

// Starts as {0}; release with free(track.items).
typedef struct {
  Segment *items;
  size_t count, capacity;
  Value tail; // at every position that may yet follow
} Track;

static inline void track_append(Track *track, Position start, Value value) {
  if (track->count && track->items[track->count - 1].value.low == value.low &&
      track->items[track->count - 1].value.high == value.high)
    return;
  PUSH(*track, (Segment){start, value});
}

// The index of the last segment that starts at or before the position, or else 0.
size_t track_index(const Track *track, Position position);

// Drops the segments that start at or after the position.
void track_cut(Track *track, Position position);

// Drops the segments that end at or before the position, but never the last.
void track_trim(Track *track, Position position);

// The first position from this one on whose value may still change, or `end`.
Position track_first_open(const Track *track, Position from, Position end);

// A track, or its negation.
typedef struct {
  const Track *track;
  bool negated;
} View;

static inline Value view_tail(View view) { return value_not_if(view.track->tail, view.negated); }

static inline Value view_value(View view, size_t index) {
  return value_not_if(view.track->items[index].value, view.negated);
}

static inline Position view_stop(View view, size_t index, Position end) {
  return index + 1 < view.track->count ? view.track->items[index + 1].start : end;
}

// Walks two views together, by the stretches on which neither changes:
//
//   for (Walk walk = walk_start(a, b, from, end); walk_next(&walk);)
typedef struct {
  View views[2];
  size_t indices[2];
  Position start, stop, end;
  Value values[2];
} Walk;

static inline Walk walk_start(View a, View b, Position from, Position end) {
  return (Walk){.views = {a, b},
                .indices = {track_index(a.track, from), track_index(b.track, from)},
                .stop = from,
                .end = end};
}

static inline bool walk_next(Walk *walk) {
  if (walk->stop >= walk->end)
    return false;
  const Position first = view_stop(walk->views[0], walk->indices[0], walk->end);
  const Position second = view_stop(walk->views[1], walk->indices[1], walk->end);
  walk->values[0] = view_value(walk->views[0], walk->indices[0]);
  walk->values[1] = view_value(walk->views[1], walk->indices[1]);
  walk->start = walk->stop;
  walk->stop = position_min(first, second);
  walk->indices[0] += first <= second;
  walk->indices[1] += second <= first;
  return true;
}

#endif
