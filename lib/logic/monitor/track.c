#include "logic/monitor/track.h"

size_t track_index(const Track *track, Position position) {
  size_t low = 0, high = track->count;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    if (track->items[middle].start <= position)
      low = middle;
    else
      high = middle;
  }
  return low;
}

void track_cut(Track *track, Position position) {
  while (track->count && track->items[track->count - 1].start >= position)
    track->count--;
}

void track_trim(Track *track, Position position) {
  const size_t first = track_index(track, position);
  if (first == 0)
    return;
  track->count -= first;
  memmove(track->items, track->items + first, track->count * sizeof *track->items);
}

Position track_first_open(const Track *track, Position from, Position end) {
  for (size_t i = track_index(track, from); i < track->count && from < end; i++)
    if (!value_is_known(track->items[i].value))
      return position_max(from, track->items[i].start);
  return end;
}
