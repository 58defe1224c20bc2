#include "model/zone/zone.h"

void zone_set_origin(Dbm zone) {
  for (size_t i = 0; i < zone.size * zone.size; i++)
    zone.entries[i] = DBM_ZERO;
}

void zone_set_universe(Dbm zone) {
  for (size_t i = 0; i < zone.size; i++)
    for (size_t j = 0; j < zone.size; j++)
      *dbm_at(zone, i, j) = i == 0 || i == j ? DBM_ZERO : DBM_NONE;
}

// Tightens a row by the paths that go `first` to another clock, and then along that one's row.
static inline void relax_row(DbmBound *row, DbmBound first, const DbmBound *onward, size_t size) {
  for (size_t j = 0; j < size; j++)
    row[j] = dbm_min(row[j], dbm_add(first, onward[j]));
}

void zone_close(Dbm zone) {
  for (size_t k = 0; k < zone.size; k++)
    for (size_t i = 0; i < zone.size; i++)
      if (i != k && *dbm_at(zone, i, k) != DBM_NONE)
        relax_row(dbm_at(zone, i, 0), *dbm_at(zone, i, k), dbm_at(zone, k, 0), zone.size);
}

bool zone_constrain(Dbm zone, Difference difference) {
  if (zone_implies(zone, difference))
    return true;
  if (!zone_meets(zone, difference))
    return false;
  for (size_t from = 0; from < zone.size; from++) {
    const DbmBound through = dbm_add(*dbm_at(zone, from, difference.i), difference.bound);
    if (through < *dbm_at(zone, from, difference.j))
      relax_row(dbm_at(zone, from, 0), through, dbm_at(zone, difference.j, 0), zone.size);
  }
  return true;
}

bool zone_constrain_all(Dbm zone, const Differences *differences) {
  for (size_t i = 0; i < differences->count; i++)
    if (!zone_constrain(zone, differences->items[i]))
      return false;
  return true;
}

void zone_reset(Dbm zone, size_t clock, int32_t value) {
  for (size_t other = 0; other < zone.size; other++) {
    *dbm_at(zone, clock, other) = dbm_add(dbm_bound(value, false), *dbm_at(zone, 0, other));
    *dbm_at(zone, other, clock) = dbm_add(*dbm_at(zone, other, 0), dbm_bound(-value, false));
  }
  *dbm_at(zone, clock, clock) = DBM_ZERO;
}

// Time changes no difference of two clocks, so only the upper bounds need working out.
void zone_wait(Dbm zone, const Differences *limits) {
  for (size_t i = 1; i < zone.size; i++)
    *dbm_at(zone, i, 0) = DBM_NONE;
  for (size_t k = 0; k < limits->count; k++) {
    const Difference limit = limits->items[k];
    for (size_t i = 1; limit.i != 0 && limit.j == 0 && i < zone.size; i++)
      *dbm_at(zone, i, 0) =
          dbm_min(*dbm_at(zone, i, 0), dbm_add(*dbm_at(zone, i, limit.i), limit.bound));
  }
}

void zone_rewind(Dbm zone) {
  for (size_t j = 1; j < zone.size; j++) {
    *dbm_at(zone, 0, j) = DBM_ZERO;
    for (size_t i = 1; i < zone.size; i++)
      *dbm_at(zone, 0, j) = dbm_min(*dbm_at(zone, 0, j), *dbm_at(zone, i, j));
  }
}

static inline bool always_exceeds(Dbm zone, size_t clock, int32_t constant) {
  return *dbm_at(zone, 0, clock) < dbm_bound(-constant, true);
}

void zone_extrapolate(Dbm zone, const int32_t *lower, const int32_t *upper) {
  for (size_t i = 1; i < zone.size; i++) {
    DbmBound *const row = dbm_at(zone, i, 0);
    const DbmBound most =
        always_exceeds(zone, i, lower[i]) ? INT32_MIN : dbm_bound(lower[i], false);
    for (size_t j = 0; j < zone.size; j++)
      row[j] = row[j] > most ? DBM_NONE : row[j];
  }
  for (size_t j = 1; j < zone.size; j++) {
    if (always_exceeds(zone, j, upper[j])) {
      const DbmBound least = dbm_min(dbm_bound(-upper[j], true), DBM_ZERO);
      for (size_t i = 0; i < zone.size; i++)
        *dbm_at(zone, i, j) = dbm_add(*dbm_at(zone, i, 0), least);
    }
    *dbm_at(zone, j, j) = DBM_ZERO;
  }
}

static Dbm add_room(Zones *zones) {
  zones->count++;
  RESERVE(zones->entries, zones->count * zones->size * zones->size);
  return zones_at(zones, zones->count - 1);
}

void zones_add(Zones *zones, Dbm zone) { zone_copy(add_room(zones), zone); }

// The part outside the difference goes to the end of the set.
static void split_one(Zones *zones, size_t index, Difference difference) {
  if (zone_implies(zones_at(zones, index), difference) ||
      !zone_meets(zones_at(zones, index), difference))
    return;
  const Dbm outside = add_room(zones), inside = zones_at(zones, index);
  zone_copy(outside, inside);
  zone_constrain(outside, difference_negated(difference));
  zone_constrain(inside, difference);
}

void zones_split(Zones *zones, Difference difference) {
  for (size_t i = zones->count; i-- > 0;)
    split_one(zones, i, difference);
}

static bool carve(Zones *zones, size_t index, Dbm zone, bool splits) {
  for (uint32_t i = 0; i < zone.size; i++)
    for (uint32_t j = 0; j < zone.size; j++) {
      const Difference face = {i, j, *dbm_at(zone, i, j)};
      if (!zone_meets(zones_at(zones, index), face))
        return false;
      if (splits)
        split_one(zones, index, face);
    }
  return true;
}

// A first pass saves cutting up most of the zones that turn out to lie outside.
void zones_subtract(Zones *zones, Dbm zone, Zones *removed) {
  for (size_t i = zones->count; i-- > 0;) {
    if (!carve(zones, i, zone, false) || !carve(zones, i, zone, true))
      continue;
    if (removed)
      zones_add(removed, zones_at(zones, i));
    if (i != --zones->count)
      zone_copy(zones_at(zones, i), zones_at(zones, zones->count));
  }
}
