#include "chain.h"

#include "eliminate.h"
#include "flow.h"
#include "pace.h"

// Up to this many states, a cheap elimination is tried before any iteration.
enum { FEW_STATES = 2000, CHEAP_SWEEPS = 32 };

static bool eliminate(Part *part, bool average, uint64_t work, const Effort *effort) {
  if (!average)
    return eliminate_chain(part, work, effort);
  Elimination *const elimination = elimination_run(part, work, effort);
  if (!elimination)
    return false;
  part->problem.value[0] = elimination_ratio(elimination);
  elimination_free(elimination);
  return true;
}

static void take_turns(Part *part, bool average, const Effort *effort) {
  if (part->open_count <= FEW_STATES &&
      eliminate(part, average, CHEAP_SWEEPS * part_size(part), effort))
    return;
  Flow *const flow = flow_start(part, average);
  Pace pace = pace_start(part_size(part));
  while (!pace.hopeless && !effort_spent(effort) && !flow_run(flow, pace.sweeps, effort)) {
    const uint64_t work = pace_next(&pace, part->problem.value, average ? 1 : part->open_count);
    if (eliminate(part, average, work, effort))
      break;
  }
  flow_free(flow);
}

void chain_solve(Part *part, const Effort *effort) { take_turns(part, false, effort); }

Bounds chain_average(Part *part, const Effort *effort) {
  Bounds range = {INFINITY, 0};
  double gap = 0;
  for (uint32_t state = 0; state < part->open_count; state++) {
    Bounds *const gain = &part->problem.gain[state];
    range = bounds_hull(range, *gain);
    gap = greater(gap, bounds_gap(*gain));
    gain->hi = 1;
  }
  if (bounds_within(range, rounding_slack(0)))
    return range;
  take_turns(part, true, effort);
  const Bounds average = part->problem.value[0];
  return bounds_intersect(range, (Bounds){average.lo, bounds_widen(average, gap).hi});
}
