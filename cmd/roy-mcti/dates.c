#include "roy-mcti/dates.h"

#include <string.h>

int date_order(const void *a, const void *b) {
  return (*(const Date *)a > *(const Date *)b) - (*(const Date *)a < *(const Date *)b);
}

Residues *dates_table(Dates *dates, uint32_t period) {
  size_t at = 0;
  while (at < dates->tables.count && dates->tables.items[at].period < period)
    at++;
  if (at == dates->tables.count || dates->tables.items[at].period != period) {
    RESERVE(dates->tables, dates->tables.count + 1);
    Residues *const place = &dates->tables.items[at];
    memmove(place + 1, place, (dates->tables.count++ - at) * sizeof *place);
    *place = residues_empty(period);
  }
  return &dates->tables.items[at];
}

void dates_add_singles(Dates *dates, const DateList *added, Date delay) {
  if (added->count == 0)
    return;
  const DateList old = dates->singles;
  DateList merged = {0};
  RESERVE(merged, old.count + added->count);
  for (size_t i = 0, j = 0; i < old.count || j < added->count;) {
    const Date mine = i < old.count ? old.items[i] : NEVER;
    const Date theirs = j < added->count ? added->items[j] + delay : NEVER;
    merged.items[merged.count++] = mine < theirs ? mine : theirs;
    i += mine <= theirs;
    j += theirs <= mine;
  }
  free(old.items);
  dates->singles =
      (DateList){reallocate(merged.items, merged.count, sizeof(Date)), merged.count, merged.count};
}

void dates_add(Dates *dates, Delayed added) {
  dates_add_singles(dates, &added.dates->singles, added.delay);
  for (size_t i = 0; i < added.dates->tables.count; i++) {
    const Residues *const table = &added.dates->tables.items[i];
    residues_merge(dates_table(dates, table->period), table, added.delay);
  }
}

static bool tables_contain(Delayed set, Date date) {
  for (size_t i = 0; i < set.dates->tables.count; i++)
    if (residues_contain(&set.dates->tables.items[i], date - set.delay))
      return true;
  return false;
}

bool dates_contain(Delayed set, Date date) {
  const Date own = date - set.delay;
  const DateList *const singles = &set.dates->singles;
  return tables_contain(set, date) ||
         (singles->count && bsearch(&own, singles->items, singles->count, sizeof own, date_order));
}

static Date first_single_in_both(Delayed a, Delayed b) {
  const DateList *const left = &a.dates->singles;
  const DateList *const right = &b.dates->singles;
  for (size_t i = 0, j = 0; i < left->count && j < right->count;) {
    const Date lead = left->items[i] + a.delay - (right->items[j] + b.delay);
    if (lead == 0)
      return left->items[i] + a.delay;
    i += lead < 0;
    j += lead > 0;
  }
  return NEVER;
}

static Date first_single_in_tables(Delayed from, Delayed other, Date limit) {
  for (size_t i = 0; other.dates->tables.count && i < from.dates->singles.count; i++) {
    const Date date = from.dates->singles.items[i] + from.delay;
    if (date >= limit)
      break;
    if (tables_contain(other, date))
      return date;
  }
  return limit;
}

Date dates_meet(Delayed a, Delayed b) {
  Date earliest = first_single_in_both(a, b);
  earliest = first_single_in_tables(a, b, earliest);
  earliest = first_single_in_tables(b, a, earliest);
  for (size_t i = 0; i < a.dates->tables.count; i++)
    for (size_t j = 0; j < b.dates->tables.count; j++)
      earliest = a.delay + residues_meet(&a.dates->tables.items[i], &b.dates->tables.items[j],
                                         b.delay - a.delay, earliest - a.delay);
  return earliest;
}

size_t dates_size(const Dates *dates) {
  size_t size = dates->singles.count;
  for (size_t i = 0; i < dates->tables.count; i++)
    size += dates->tables.items[i].period;
  return size;
}

void dates_free(Dates *dates) {
  for (size_t i = 0; i < dates->tables.count; i++)
    free(dates->tables.items[i].first);
  free(dates->tables.items);
  free(dates->singles.items);
  *dates = (Dates){0};
}

static int progression_order(const void *left, const void *right) {
  const Progression *const a = left;
  const Progression *const b = right;
  if (a->offset != b->offset)
    return date_order(&a->offset, &b->offset);
  return (a->period > b->period) - (a->period < b->period);
}

void dates_list(const Dates *dates, Progressions *list) {
  list->count = 0;
  for (size_t i = 0; i < dates->singles.count; i++)
    PUSH(*list, (Progression){dates->singles.items[i], 0});
  for (size_t i = 0; i < dates->tables.count; i++) {
    const Residues *const table = &dates->tables.items[i];
    for (uint32_t remainder = 0; remainder < table->period; remainder++)
      if (table->first[remainder] != NEVER)
        PUSH(*list, (Progression){table->first[remainder], table->period});
  }
  if (list->count)
    qsort(list->items, list->count, sizeof *list->items, progression_order);
}
