#include "roy-mcti/residues.h"

#include "core/memory.h"

#include <assert.h>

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

// A progression of `a` walks an orbit of the remainders of `b`, and meets the first that has begun
// by then. `due` is when one begins, less the time that it takes to walk to its position.
typedef struct {
  Date position, due;
} Chance;

typedef struct {
  const Residues *a, *b;
  Date delay, earliest;
  uint32_t orbit_length;
  uint32_t *starting; // by remainder of b: one more than a progression of a that starts there
  uint32_t *also;     // by progression of a: likewise, the next that starts in the same place
  Chance *ahead;      // a stack, nearest on top, of those that are due before all nearer ones
  size_t depth;
} Meeting;

static void meet_progression(Meeting *meeting, Date first, Date position) {
  const Chance *const ahead = meeting->ahead;
  const Date period = meeting->a->period;
  const Date lap = period * meeting->orbit_length;
  assert(lap > 0);
  Date start = first - position * period;
  if (start < ahead[0].due)
    start += (ahead[0].due - start + lap - 1) / lap * lap;
  size_t low = 0;
  for (size_t high = meeting->depth - 1; low < high;) {
    const size_t middle = high - (high - low) / 2;
    if (ahead[middle].due <= start)
      low = middle;
    else
      high = middle - 1;
  }
  const Date date = start + ahead[low].position * period;
  if (date < meeting->earliest)
    meeting->earliest = date;
}

// Goes backwards over two laps, so that each start has a whole lap ahead of it.
static void meet_in_orbit(Meeting *meeting, uint32_t orbit) {
  const Residues *const a = meeting->a;
  const Residues *const b = meeting->b;
  const uint32_t back = remainder_of(-(Date)a->period, b->period);
  meeting->depth = 0;
  uint32_t at = orbit;
  for (Date position = 2 * (Date)meeting->orbit_length; position--;) {
    at = advance(at, back, b->period);
    if (b->first[at] != NEVER) {
      const Date due = b->first[at] + meeting->delay - position * a->period;
      while (meeting->depth && meeting->ahead[meeting->depth - 1].due >= due)
        meeting->depth--;
      meeting->ahead[meeting->depth++] = (Chance){position, due};
    }
    if (position < meeting->orbit_length && meeting->depth)
      for (uint32_t next = meeting->starting[at]; next; next = meeting->also[next - 1])
        if (a->first[next - 1] < meeting->earliest)
          meet_progression(meeting, a->first[next - 1], position);
  }
}

Date residues_meet(const Residues *a, const Residues *b, Date delay, Date limit) {
  const uint32_t orbits = gcd(a->period, b->period);
  Meeting meeting = {a, b, delay, limit, b->period / orbits};
  meeting.starting = allocate(b->period + a->period, sizeof *meeting.starting);
  meeting.also = meeting.starting + b->period;
  meeting.ahead = reallocate(NULL, 2 * (size_t)meeting.orbit_length, sizeof *meeting.ahead);
  for (uint32_t i = 0; i < a->period; i++)
    if (a->first[i] < limit) {
      uint32_t *const head = &meeting.starting[remainder_of(a->first[i] - delay, b->period)];
      meeting.also[i] = *head;
      *head = i + 1;
    }
  for (uint32_t orbit = 0; orbit < orbits; orbit++)
    meet_in_orbit(&meeting, orbit);
  free(meeting.starting);
  free(meeting.ahead);
  return meeting.earliest;
}
