#include "logic/monitor/timeline.h"

#include <assert.h>

Time timeline_duration(bool signal, Time duration) {
  if (!signal)
    return duration;
  return (duration + (duration < 0 ? -TIME_PER_TICK : TIME_PER_TICK) / 2) / TIME_PER_TICK;
}

// On a copy, which stays in registers.
void timeline_add_all(Timeline *timeline, const Time *times, size_t count) {
  if (timeline->added == 0)
    timeline->origin = times[0];
  RESERVE(timeline->rows, timeline->rows.count + count);
  Timeline copy = *timeline;
  if (copy.signal)
    for (size_t i = 0; i < count; i++)
      timeline_add(&copy, timeline_time(&copy, times[i]));
  else
    for (size_t i = 0; i < count; i++)
      timeline_add(&copy, times[i]);
  *timeline = copy;
}

// Gallops, so that a sweep costs no more than the rows that it passes.
size_t timeline_search(const Timeline *timeline, Axis axis, Time coordinate, size_t hint) {
  const Row *const rows = timeline->rows.items;
  const size_t count = timeline->rows.count;
  size_t low = hint, high = hint;
  for (size_t stride = 1; high < count && rows[high].on[axis] < coordinate; stride *= 2) {
    low = high + 1;
    high += stride;
  }
  high = high < count ? high : count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (rows[middle].on[axis] < coordinate)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

size_t timeline_index(const Timeline *timeline, Position position) {
  const size_t after = timeline_search(timeline, BY_POSITION, position + 1, 0);
  return after ? after - 1 : 0;
}

static Time row_at(const Timeline *timeline, Position position) {
  if (!timeline->signal || position < 0)
    return position;
  if (position >= timeline->end)
    return timeline->added + position - timeline->end;
  return timeline->rows.items[timeline_index(timeline, position)].on[BY_ROWS];
}

Time timeline_coordinate(const Timeline *timeline, Axis axis, Position position) {
  if (axis == BY_ROWS)
    return row_at(timeline, position);
  if (position < 0)
    return -TIME_ENDLESS;
  if (position >= timeline->end && (timeline->finished || !timeline->signal))
    return timeline_last(timeline)->on[BY_TIME] + timeline->finished;
  if (timeline->signal)
    return position >> INSTANT_BITS;
  const size_t back = (size_t)(timeline->end - position);
  assert(back <= timeline->rows.count);
  const Row *const row = &timeline->rows.items[timeline->rows.count - back];
  assert(row->on[BY_POSITION] == position);
  return row->on[BY_TIME];
}

Position timeline_first_at(const Timeline *timeline, Axis axis, Time coordinate, size_t *hint) {
  if (axis == BY_ROWS && (!timeline->signal || coordinate < 0))
    return coordinate;
  if (axis == BY_ROWS && coordinate >= timeline->added)
    return timeline->end + (coordinate - timeline->added);
  if (axis == BY_TIME && timeline->signal)
    return coordinate > timeline->end >> INSTANT_BITS ? timeline->end
                                                      : position_max(coordinate, 0) << INSTANT_BITS;
  *hint = timeline_search(timeline, axis, coordinate, *hint);
  return *hint < timeline->rows.count ? timeline->rows.items[*hint].on[BY_POSITION] : timeline->end;
}

Position edge_from(const Timeline *timeline, const Edge *edge, Position position) {
  if (edge->axis == BY_POSITION)
    return position + edge->shift;
  size_t hint = 0;
  const Time coordinate = timeline_coordinate(timeline, edge->axis, position) + edge->offset;
  return timeline_first_at(timeline, edge->axis, coordinate, &hint) + edge->shift;
}

// The edge is at the target or later just when the position before the target falls short of it.
Position edge_reaches(const Timeline *timeline, const Edge *edge, Position target, size_t *hint) {
  const Position unshifted = target - edge->shift;
  if (edge->axis == BY_POSITION)
    return unshifted;
  const Time before = timeline_coordinate(timeline, edge->axis, unshifted - 1);
  return timeline_first_at(timeline, edge->axis, before - edge->offset + 1, hint);
}

static void move_rows(Timeline *timeline, size_t to, size_t from, size_t count) {
  const size_t width = timeline->width;
  memmove(timeline->rows.items + to, timeline->rows.items + from, count * sizeof(Row));
  if (width)
    memmove(timeline->reals.items + to * width, timeline->reals.items + from * width,
            count * width * sizeof(double));
}

void timeline_compact(Timeline *timeline, const bool *marked, size_t dense) {
  size_t kept = 0;
  for (size_t i = 0; marked && i < dense; i++)
    if (marked[i])
      move_rows(timeline, kept++, i, 1);
  move_rows(timeline, kept, dense, timeline->rows.count - dense);
  timeline->rows.count -= dense - kept;
}
