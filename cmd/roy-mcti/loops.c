#include "roy-mcti/loops.h"

#include "roy-mcti/agenda.h"
#include "roy-mcti/simplify.h"

typedef struct {
  Component component;
  Agenda agenda;
  uint32_t *distances; // by place; 0 between searches
  ARRAY(uint32_t) reached;

  uint32_t *periods; // by place: the length of a loop, in whose terms its dates are kept
  Residues *entries; // by place: arrivals from outside; period 0 when there are none
} Solver;

static bool stays_inside(const Component *component, const Reach *arc) {
  return component->component_of[arc->join] == component->component_of[component->members[0]];
}

// The shortest loop through a join, or `limit` if none is shorter.
static uint32_t shortest_loop(Solver *solver, uint32_t join, uint32_t limit) {
  const Component *const component = &solver->component;
  agenda_clear(&solver->agenda);
  Arrival at = {0, join};
  do {
    if (at.join != join && at.date > solver->distances[component->place_of[at.join]])
      continue;
    EACH_ARC(arc, component->skeleton, at.join) {
      const uint32_t ticks = (uint32_t)at.date + arc->ticks;
      if (ticks >= limit || !stays_inside(component, arc))
        continue;
      uint32_t *const distance = &solver->distances[component->place_of[arc->join]];
      if (arc->join == join) {
        limit = ticks;
      } else if (*distance == 0 || ticks < *distance) {
        *distance = ticks;
        PUSH(solver->reached, component->place_of[arc->join]);
        agenda_add(&solver->agenda, (Arrival){ticks, arc->join});
      }
    }
  } while (agenda_take(&solver->agenda, &at) && at.date < limit);
  while (solver->reached.count)
    solver->distances[solver->reached.items[--solver->reached.count]] = 0;
  return limit;
}

// When all entries agree on a period it serves everywhere. Otherwise each join takes its own loop.
static void choose_periods(Solver *solver, const Dates *dates) {
  const Component *const component = &solver->component;
  uint32_t shared = 0;
  bool agreed = true;
  for (uint32_t place = 0; place < component->count; place++)
    if (dates_size(&dates[component->members[place]])) {
      solver->periods[place] = shortest_loop(solver, component->members[place], UINT32_MAX);
      agreed &= shared == 0 || shared == solver->periods[place];
      shared = solver->periods[place];
    }
  for (uint32_t place = 0; place < component->count; place++)
    if (solver->periods[place] == 0)
      solver->periods[place] =
          agreed ? shared : shortest_loop(solver, component->members[place], UINT32_MAX);
}

// Adds a set that is known to be closed under the table's period.
static void fold_into(Residues *table, const Residues *set) {
  const Residues around = residues_around(set, table->period);
  residues_merge(table, &around, 0);
  free(around.first);
}

static Residues take_entry(Dates *arrivals, uint32_t period) {
  if (dates_size(arrivals) == 0)
    return (Residues){0};
  Residues entry = residues_empty(period);
  for (size_t i = 0; i < arrivals->singles.count; i++)
    residues_add(&entry, arrivals->singles.items[i]);
  for (size_t i = 0; i < arrivals->tables.count; i++)
    fold_into(&entry, &arrivals->tables.items[i]);
  dates_free(arrivals);
  return entry;
}

static void spread_arrivals(Solver *solver, const Residues *earliest) {
  const Component *const component = &solver->component;
  for (Arrival at; agenda_take(&solver->agenda, &at);) {
    if (*residues_slot(&earliest[component->place_of[at.join]], at.date) < at.date)
      continue;
    EACH_ARC(arc, component->skeleton, at.join) {
      if (!stays_inside(component, arc))
        continue;
      const Arrival next = {at.date + arc->ticks, arc->join};
      Date *const slot = residues_slot(&earliest[component->place_of[next.join]], next.date);
      if (next.date < *slot) {
        *slot = next.date;
        agenda_add(&solver->agenda, next);
      }
    }
  }
}

// Follows the runs that enter by joins with this period, and uses those entries up.
static void solve_period(Solver *solver, uint32_t period, Dates *dates) {
  const Component *const component = &solver->component;
  Residues *const earliest = allocate(component->count, sizeof *earliest);
  agenda_clear(&solver->agenda);
  for (uint32_t place = 0; place < component->count; place++) {
    if (solver->entries[place].period != period) {
      earliest[place] = residues_empty(period);
      continue;
    }
    earliest[place] = solver->entries[place];
    solver->entries[place] = (Residues){0};
    for (uint32_t i = 0; i < period; i++)
      if (earliest[place].first[i] != NEVER)
        agenda_add(&solver->agenda, (Arrival){earliest[place].first[i], component->members[place]});
  }
  spread_arrivals(solver, earliest);
  for (uint32_t place = 0; place < component->count; place++) {
    fold_into(dates_table(&dates[component->members[place]], solver->periods[place]),
              &earliest[place]);
    free(earliest[place].first);
  }
  free(earliest);
}

static void solve(Solver *solver, Dates *dates) {
  const Component *const component = &solver->component;
  uint32_t girth = UINT32_MAX;
  for (uint32_t place = 0; place < component->count; place++) {
    const uint32_t join = component->members[place];
    solver->entries[place] = take_entry(&dates[join], solver->periods[place]);
    girth = shortest_loop(solver, join, girth);
  }
  for (uint32_t place = 0; place < component->count; place++)
    if (solver->entries[place].period)
      solve_period(solver, solver->entries[place].period, dates);
  for (uint32_t place = 0; place < component->count; place++)
    dates_simplify(&dates[component->members[place]], girth);
}

bool loops_solve(const Component *component, Dates *dates, size_t room) {
  Solver solver = {*component, .distances = allocate(component->count, sizeof *solver.distances),
                   .periods = allocate(component->count, sizeof *solver.periods),
                   .entries = allocate(component->count, sizeof *solver.entries)};
  choose_periods(&solver, dates);
  size_t longest = 0;
  for (uint32_t place = 0; place < component->count; place++)
    longest = solver.periods[place] > longest ? solver.periods[place] : longest;
  const bool fits = longest * component->count <= room;
  if (fits)
    solve(&solver, dates);
  agenda_free(&solver.agenda);
  free(solver.distances);
  free(solver.reached.items);
  free(solver.periods);
  free(solver.entries);
  return fits;
}
