#include "roy-mcti/overlaps.h"

#include "core/progress.h"

static void add_pairs(const System *system, uint32_t a, const uint32_t *others, size_t count,
                      Overlaps *overlaps) {
  const Delayed dates = system_dates(system, a);
  for (size_t i = 0; i < count; i++) {
    const Date date = dates_meet(dates, system_dates(system, others[i]));
    if (date != NEVER)
      PUSH(*overlaps, (Overlap){date, a, others[i]});
  }
}

// A member is paired with those of later tasks only if it meets their union, so a group that holds
// costs no more than its size.
static void add_group(const System *system, const Group *group, Overlaps *overlaps) {
  const Owner *const owners = system->owners.items;
  const uint32_t *const members = group->items;
  Dates later = {0}; // of the members from first_later on
  size_t first_later = group->count;
  for (size_t i = group->count; i--;) {
    while (owners[members[first_later - 1]].task > owners[members[i]].task)
      dates_add(&later, system_dates(system, members[--first_later]));
    if (dates_meet(system_dates(system, members[i]), (Delayed){&later, 0}) != NEVER)
      add_pairs(system, members[i], &members[first_later], group->count - first_later, overlaps);
    if (progress_due())
      progress_show("%zu members of a group to go; %zu overlaps", i, overlaps->count);
  }
  dates_free(&later);
}

static int overlap_order(const void *left, const void *right, void *context) {
  const Overlap *const x = left;
  const Overlap *const y = right;
  const Span *const names = context;
  if (x->date != y->date)
    return date_order(&x->date, &y->date);
  return x->a != y->a ? span_compare(names[x->a], names[y->a])
                      : span_compare(names[x->b], names[y->b]);
}

Overlaps overlaps_of(const System *system) {
  Overlaps overlaps = {0};
  for (size_t i = 0; i < system->groups.count; i++)
    add_group(system, &system->groups.items[i], &overlaps);
  if (overlaps.count == 0)
    return overlaps;
  Span *const names = system->transitions.items;
  qsort_r(overlaps.items, overlaps.count, sizeof *overlaps.items, overlap_order, names);
  size_t kept = 1;
  for (size_t i = 1; i < overlaps.count; i++)
    if (overlap_order(&overlaps.items[kept - 1], &overlaps.items[i], names))
      overlaps.items[kept++] = overlaps.items[i];
  overlaps.count = kept;
  return overlaps;
}
