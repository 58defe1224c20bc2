#include "roy-mcti/loops.h"

#include "roy-mcti/agenda.h"
#include "roy-mcti/simplify.h"

// An arc inside the component.
typedef struct {
  uint32_t place, ticks, bridge;
} Link;

// A link between joins with different periods. The first one drops a date that is a lap after
// another, which the second still needs, so the bridge repeats each date by that lap.
typedef struct {
  uint32_t lap;
  bool *crossed; // by remainder at the far end
} Bridge;

typedef struct {
  Component component;
  Agenda agenda;
  uint32_t *distances; // by place; 0 between searches
  ARRAY(uint32_t) reached;

  uint32_t *periods;  // by place: the length of a loop, in whose terms its dates are kept
  Residues *earliest; // by place; the tables belong to the joins' dates
  size_t *first_link; // by place, and one more for the end
  ARRAY(Link) links;
  ARRAY(Bridge) bridges; // numbered from 1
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

static void link_joins(Solver *solver) {
  const Component *const component = &solver->component;
  for (uint32_t from = 0; from < component->count; from++) {
    EACH_ARC(arc, component->skeleton, component->members[from]) {
      if (!stays_inside(component, arc))
        continue;
      const uint32_t to = component->place_of[arc->join];
      const bool is_bridge = solver->periods[from] % solver->periods[to] != 0;
      if (is_bridge)
        PUSH(solver->bridges, (Bridge){solver->periods[from]});
      PUSH(solver->links, (Link){to, arc->ticks, is_bridge ? (uint32_t)solver->bridges.count : 0});
    }
    solver->first_link[from + 1] = solver->links.count;
  }
}

// In words. A bridge takes a byte for each remainder.
static size_t room_needed(const Solver *solver) {
  size_t words = 0;
  for (uint32_t place = 0; place < solver->component.count; place++)
    words += solver->periods[place];
  for (size_t i = 0; i < solver->links.count; i++)
    if (solver->links.items[i].bridge)
      words += solver->periods[solver->links.items[i].place] / sizeof(Date);
  return words;
}

// In this search an arrival's `join` is a place.
static void reach(Solver *solver, uint32_t place, Date date) {
  Date *const slot = residues_slot(&solver->earliest[place], date);
  if (date >= *slot)
    return;
  *slot = date;
  agenda_add(&solver->agenda, (Arrival){date, place});
}

// Replaces a join's arrivals from outside with one table, and starts the search from them.
static void enter(Solver *solver, uint32_t place, Dates *dates) {
  const uint32_t period = solver->periods[place];
  Dates outside = *dates;
  *dates = (Dates){0};
  solver->earliest[place] = *dates_table(dates, period);
  for (size_t i = 0; i < outside.singles.count; i++)
    reach(solver, place, outside.singles.items[i]);
  for (size_t i = 0; i < outside.tables.count; i++) {
    const Residues around = residues_around(&outside.tables.items[i], period);
    for (uint32_t remainder = 0; remainder < period; remainder++)
      reach(solver, place, around.first[remainder]);
    free(around.first);
  }
  dates_free(&outside);
}

static bool *crossing_of(Solver *solver, Arrival at) {
  Bridge *const bridge = &solver->bridges.items[at.bridge - 1];
  const uint32_t period = solver->periods[at.join];
  if (!bridge->crossed)
    bridge->crossed = allocate(period, sizeof *bridge->crossed);
  return &bridge->crossed[(uint64_t)at.date % period];
}

static void approach(Solver *solver, Arrival at) {
  if (!*crossing_of(solver, at))
    agenda_add(&solver->agenda, at);
}

static void leave(Solver *solver, uint32_t place, Date date) {
  for (size_t i = solver->first_link[place]; i < solver->first_link[place + 1]; i++) {
    const Link link = solver->links.items[i];
    if (link.bridge)
      approach(solver, (Arrival){date + link.ticks, link.place, link.bridge});
    else
      reach(solver, link.place, date + link.ticks);
  }
}

static void cross(Solver *solver, Arrival at) {
  bool *const crossed = crossing_of(solver, at);
  if (*crossed)
    return;
  *crossed = true;
  reach(solver, at.join, at.date);
  at.date += solver->bridges.items[at.bridge - 1].lap;
  approach(solver, at);
}

static void solve(Solver *solver, Dates *dates) {
  const Component *const component = &solver->component;
  uint32_t girth = UINT32_MAX;
  for (uint32_t place = 0; place < component->count; place++)
    girth = shortest_loop(solver, component->members[place], girth);
  agenda_clear(&solver->agenda);
  for (uint32_t place = 0; place < component->count; place++)
    enter(solver, place, &dates[component->members[place]]);
  for (Arrival at; agenda_take(&solver->agenda, &at);) {
    if (at.bridge)
      cross(solver, at);
    else if (*residues_slot(&solver->earliest[at.join], at.date) == at.date)
      leave(solver, at.join, at.date);
  }
  agenda_free(&solver->agenda);
  for (uint32_t place = 0; place < component->count; place++)
    dates_simplify(&dates[component->members[place]], girth);
}

bool loops_solve(const Component *component, Dates *dates, size_t room) {
  Solver solver = {*component, .distances = allocate(component->count, sizeof *solver.distances),
                   .periods = allocate(component->count, sizeof *solver.periods),
                   .earliest = allocate(component->count, sizeof *solver.earliest),
                   .first_link = allocate(component->count + 1, sizeof *solver.first_link)};
  choose_periods(&solver, dates);
  link_joins(&solver);
  const bool fits = room_needed(&solver) <= room;
  if (fits)
    solve(&solver, dates);
  agenda_free(&solver.agenda);
  for (size_t i = 0; i < solver.bridges.count; i++)
    free(solver.bridges.items[i].crossed);
  free(solver.bridges.items);
  free(solver.links.items);
  free(solver.first_link);
  free(solver.distances);
  free(solver.reached.items);
  free(solver.periods);
  free(solver.earliest);
  return fits;
}
