#include "roy-mcti/residues.h"

#include "core/memory.h"

static uint32_t gcd(uint32_t a, uint32_t b) { return b ? gcd(b, a % b) : a; }

static uint32_t remainder_of(Date date, uint32_t period) {
  const Date remainder = date % period;
  return (uint32_t)(remainder < 0 ? remainder + period : remainder);
}

// For a step below the period.
static uint32_t advance(uint32_t remainder, uint32_t step, uint32_t period) {
  return remainder + step < period ? remainder + step : remainder + step - period;
}

static Residues filled(uint32_t period, Date value) {
  const Residues set = {period, reallocate(NULL, period, sizeof(Date))};
  for (uint32_t i = 0; i < period; i++)
    set.first[i] = value;
  return set;
}

Residues residues_empty(uint32_t period) { return filled(period, NEVER); }

size_t residues_count(const Residues *set) {
  size_t count = 0;
  for (uint32_t i = 0; i < set->period; i++)
    count += set->first[i] != NEVER;
  return count;
}

void residues_merge(Residues *set, const Residues *added, Date delay) {
  uint32_t to = remainder_of(delay, set->period);
  for (uint32_t from = 0; from < set->period; from++) {
    if (added->first[from] + delay < set->first[to])
      set->first[to] = added->first[from] + delay;
    to = to + 1 < set->period ? to + 1 : 0;
  }
}

// Carries each entry along its orbit under adding `stride`: a positive stride keeps the least
// dates, and a negative one the greatest. Two laps suffice, wherever the first one starts.
static void carry_round(Residues *table, Date stride) {
  const uint32_t step = remainder_of(stride, table->period);
  const uint32_t orbits = gcd(table->period, step);
  for (uint32_t orbit = 0; orbit < orbits && step; orbit++) {
    uint32_t at = orbit;
    for (uint32_t moves = 2 * (table->period / orbits); moves; moves--) {
      const Date carried = table->first[at] == NEVER ? NEVER : table->first[at] + stride;
      at = advance(at, step, table->period);
      if (stride > 0 ? carried < table->first[at] : carried > table->first[at])
        table->first[at] = carried;
    }
  }
}

Residues residues_around(const Residues *set, uint32_t period) {
  Residues around = residues_empty(period);
  for (uint32_t i = 0; i < set->period; i++)
    if (set->first[i] != NEVER)
      residues_add(&around, set->first[i]);
  carry_round(&around, set->period);
  return around;
}

// A progression of the new period starts just after the last date that the set lacks.
Residues residues_within(const Residues *set, uint32_t period) {
  Residues within = filled(period, -NEVER);
  for (uint32_t i = 0; i < set->period; i++) {
    const bool absent = set->first[i] == NEVER;
    const Date last_gap = absent ? NEVER : set->first[i] - set->period;
    Date *const slot = &within.first[remainder_of(absent ? i : last_gap, period)];
    if (last_gap > *slot)
      *slot = last_gap;
  }
  carry_round(&within, -(Date)set->period);
  for (uint32_t i = 0; i < period; i++)
    if (within.first[i] != NEVER)
      within.first[i] += period;
  return within;
}

// Follows one progression through one lap of the remainders of `b`.
static Date meet_progression(Date first, uint32_t period, const Residues *b, Date delay, Date lap,
                             Date limit) {
  const uint32_t step = period % b->period;
  uint32_t remainder = remainder_of(first - delay, b->period);
  for (Date date = first; date < limit && date < first + lap; date += period) {
    if (b->first[remainder] != NEVER) {
      const Date wait = b->first[remainder] + delay - date;
      const Date met = wait <= 0 ? date : date + (wait + lap - 1) / lap * lap;
      limit = met < limit ? met : limit;
    }
    remainder = advance(remainder, step, b->period);
  }
  return limit;
}

Date residues_meet(const Residues *a, const Residues *b, Date delay, Date limit) {
  const uint32_t classes = gcd(a->period, b->period);
  const Date lap = (Date)(a->period / classes) * b->period;
  bool *const inhabited = allocate(classes, sizeof *inhabited);
  for (uint32_t i = 0, class = remainder_of(delay, classes); i < b->period; i++) {
    inhabited[class] |= b->first[i] != NEVER;
    class = class + 1 < classes ? class + 1 : 0;
  }
  for (uint32_t i = 0; i < a->period; i++)
    if (a->first[i] < limit && inhabited[i % classes])
      limit = meet_progression(a->first[i], a->period, b, delay, lap, limit);
  free(inhabited);
  return limit;
}
