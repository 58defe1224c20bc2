// The zone graph of any model that has clock constraints. A packed state holds the variables, then
// marks that say on which side of each cut the zone lies, whether it is unwatched and whether it is
// dead, and then the zone.
#ifndef ROY_MODEL_ZONE_GRAPH_H
#define ROY_MODEL_ZONE_GRAPH_H

#include "model/zone/deadlocks.h"

// It borrows the plan. With `subsumes`, it preserves reachability alone.
Space zone_space(ZonePlan *plan, bool subsumes);

static inline bool zone_has_mark(const ZonePlan *plan, Packed state, size_t mark) {
  const uint64_t *const marks = state.words + state.count - plan->zone_words - plan->mark_words;
  return marks[mark / 64] >> mark % 64 & 1;
}

static inline bool zone_is_dead(const ZonePlan *plan, Packed state) {
  return plan->deadlocks == DEADLOCKS_EXACT &&
         zone_has_mark(plan, state, plan->cuts.count + plan->floating);
}

static inline bool zone_is_unwatched(const ZonePlan *plan, Packed state) {
  return plan->floating && zone_has_mark(plan, state, plan->cuts.count);
}

// The side of the cut on which the state lies.
static inline Difference zone_side(const ZonePlan *plan, Packed state, size_t cut) {
  if (cut < plan->window_cuts && zone_is_unwatched(plan, state))
    return (Difference){0, 0, DBM_ZERO};
  return zone_has_mark(plan, state, cut) ? plan->cuts.items[cut]
                                         : difference_negated(plan->cuts.items[cut]);
}

#endif
