#include "model/zone/crossings.h"

static void drop(Zones *zones, size_t index) {
  if (index != --zones->count)
    zone_copy(zones_at(zones, index), zones_at(zones, zones->count));
}

// When `crossed` is passed, `other` still holds, or else is passed at that very moment.
static void place_other(Zones *entries, size_t first, Difference crossed, Difference other,
                        bool may_coincide, Dbm scratch) {
  for (size_t i = entries->count; i-- > first;) {
    zone_copy(scratch, zones_at(entries, i));
    if (!zone_constrain(zones_at(entries, i), other))
      drop(entries, i);
    if (may_coincide && zone_constrain(scratch, difference_negated(other)) &&
        zone_constrain(scratch, crossing_no_later(crossed, other)) &&
        zone_constrain(scratch, crossing_no_later(other, crossed)))
      zones_add(entries, scratch);
  }
}

void crossings_find(Dbm zone, const Invariant *invariant, const Differences *sides,
                    Zones *entries) {
  entries->count = 0;
  if (invariant->urgent || sides->count == 0)
    return;
  const Dbm scratch = zone_new(zone.size);
  for (size_t k = 0; k < sides->count; k++) {
    const Difference crossed = sides->items[k];
    const bool strict = dbm_is_strict(crossed.bound);
    if (!side_is_crossable(crossed))
      continue;
    zone_copy(scratch, zone);
    zone_wait(scratch, &invariant->limits);
    // Past a strict bound there is a first moment, and the entry is kept to that.
    if (!zone_constrain(scratch, difference_negated(crossed)) ||
        (strict && !zone_constrain(scratch, (Difference){crossed.i, 0, crossed.bound + 1})))
      continue;
    const size_t first = entries->count;
    zones_add(entries, scratch);
    for (size_t j = 0; j < sides->count; j++)
      if (j != k && side_is_crossable(sides->items[j]))
        place_other(entries, first, crossed, sides->items[j],
                    j > k && dbm_is_strict(sides->items[j].bound) == strict, scratch);
  }
  free(scratch.entries);
}
