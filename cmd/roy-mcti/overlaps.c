#include "roy-mcti/overlaps.h"

#include "core/progress.h"

static void add_group(const System *system, const Group *group, Overlaps *overlaps) {
  const Owner *const owners = system->owners.items;
  size_t next_task = 0;
  for (size_t i = 0; i < group->count; i++) {
    const uint32_t a = group->items[i];
    while (next_task < group->count && owners[group->items[next_task]].task <= owners[a].task)
      next_task++;
    for (size_t j = next_task; j < group->count; j++) {
      const uint32_t b = group->items[j];
      const Date date = dates_meet(system_dates(system, a), system_dates(system, b));
      if (date != NEVER)
        PUSH(*overlaps, (Overlap){date, a, b});
    }
    if (progress_due())
      progress_show("%zu of %zu in a group; %zu overlaps", i, group->count, overlaps->count);
  }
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
