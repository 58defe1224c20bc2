// The places of a trace at which formulas are judged, and the rows that are still needed.
//
// A position is a row's number. In signal mode it is instead a tick of 1e-12, with low bits that
// order the rows of one instant, and a row takes up all positions from its start to the next's.
#ifndef ROY_LOGIC_MONITOR_TIMELINE_H
#define ROY_LOGIC_MONITOR_TIMELINE_H

#include "core/memory.h"
#include "trace/time.h"

typedef Time Position;

enum { INSTANT_BITS = 24, TIME_PER_TICK = 1000000 };

// The end of a trace whose last state holds for ever.
#define POSITION_FAR ((Position)1 << 124)

// A row has a coordinate on each. Time is in ticks from the first row in signal mode.
typedef enum { BY_TIME, BY_ROWS, BY_POSITION, AXIS_COUNT } Axis;

typedef struct {
  Time on[AXIS_COUNT];
} Row;

typedef struct {
  bool signal;
  bool finished, forever;
  Time origin;     // the first row's time, as given
  int64_t added;   // rows so far
  Position end;    // the first position of which nothing is known
  ARRAY(Row) rows; // in order; the last row is always among them
  size_t width;    // of a row's reals, if they are kept
  ARRAY(double) reals;
} Timeline;

// The edge of a window as seen from a position: the first position at least `offset` further on
// the axis, and then `shift` more. BY_POSITION needs no rows.
typedef struct {
  Axis axis;
  Time offset;
  int shift;
} Edge;

static inline Position position_min(Position a, Position b) { return a < b ? a : b; }
static inline Position position_max(Position a, Position b) { return a > b ? a : b; }

// A stretch of time in the units of BY_TIME.
Time timeline_duration(bool signal, Time duration);

// A row's time, or an absolute bound, on BY_TIME.
static inline Time timeline_time(const Timeline *timeline, Time time) {
  return timeline->signal ? timeline_duration(true, time - timeline->origin) : time;
}

// Needs room in `rows`. Returns where the row starts.
static inline Position timeline_add(Timeline *timeline, Time time) {
  const Position start =
      timeline->signal ? position_max(time << INSTANT_BITS, timeline->end) : timeline->end;
  timeline->rows.items[timeline->rows.count++] = (Row){{time, timeline->added++, start}};
  timeline->end = start + 1;
  return start;
}

void timeline_add_all(Timeline *timeline, const Time *times, size_t count);

static inline const Row *timeline_last(const Timeline *timeline) {
  return &timeline->rows.items[timeline->rows.count - 1];
}

// The index of the first kept row from `hint` on whose coordinate is at least this.
size_t timeline_search(const Timeline *timeline, Axis axis, Time coordinate, size_t hint);

// The index of the last kept row that starts at or before the position, or else 0.
size_t timeline_index(const Timeline *timeline, Position position);

// Past the end: the least that it can turn out to be. Rows go on at both ends, a position each.
Time timeline_coordinate(const Timeline *timeline, Axis axis, Position position);

// The first position whose coordinate is at least this. `hint` is as for timeline_search, and is
// moved up for a later call with a larger coordinate.
Position timeline_first_at(const Timeline *timeline, Axis axis, Time coordinate, size_t *hint);

Position edge_from(const Timeline *timeline, const Edge *edge, Position position);

// The first position whose edge is at `target` or later.
Position edge_reaches(const Timeline *timeline, const Edge *edge, Position target, size_t *hint);

// Drops the rows before index `dense` that are not marked.
void timeline_compact(Timeline *timeline, const bool *marked, size_t dense);

#endif
