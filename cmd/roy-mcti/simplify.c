#include "roy-mcti/simplify.h"

// Whether the progressions fill some class of remainders by the divisor.
static bool fills_a_class(const Residues *table, uint32_t divisor) {
  for (uint32_t class = 0; class < divisor; class ++) {
    uint32_t remainder = class;
    while (remainder < table->period && table->first[remainder] != NEVER)
      remainder += divisor;
    if (remainder >= table->period)
      return true;
  }
  return false;
}

// Says what it can of one table with progressions of a shorter period, unless that takes more.
static void try_period(Dates *dates, uint32_t period, uint32_t shorter) {
  const Residues table = *dates_table(dates, period);
  const Residues coarse = residues_within(&table, shorter);
  const Residues covered = residues_within(&coarse, period);
  size_t saved = 0;
  for (uint32_t i = 0; i < period; i++)
    saved += table.first[i] != NEVER && covered.first[i] <= table.first[i];

  if (saved && saved >= residues_count(&coarse)) {
    DateList singles = {0};
    for (uint32_t i = 0; i < period; i++) {
      if (table.first[i] == NEVER || covered.first[i] > table.first[i] + period)
        continue;
      if (covered.first[i] > table.first[i])
        PUSH(singles, table.first[i]);
      table.first[i] = NEVER;
    }
    if (singles.count)
      qsort(singles.items, singles.count, sizeof(Date), date_order);
    dates_add_singles(dates, &singles, 0);
    free(singles.items);
    residues_merge(dates_table(dates, shorter), &coarse, 0);
  }
  free(coarse.first);
  free(covered.first);
}

static void shorten_table(Dates *dates, uint32_t period, uint32_t hint) {
  if (hint && hint < period && period % hint)
    try_period(dates, period, hint);
  const Residues table = *dates_table(dates, period);
  for (uint32_t divisor = 1; divisor <= period / 2; divisor++)
    if (period % divisor == 0 && fills_a_class(&table, divisor))
      try_period(dates, period, divisor);
}

static uint32_t longest_period_below(const Dates *dates, uint32_t limit) {
  for (size_t i = dates->tables.count; i--;)
    if (dates->tables.items[i].period < limit)
      return dates->tables.items[i].period;
  return 0;
}

// Latest first, so that a progression grows back over a whole run of single dates.
static void absorb_singles(Dates *dates) {
  DateList *const singles = &dates->singles;
  for (size_t i = singles->count; i--;)
    for (size_t t = 0; t < dates->tables.count; t++) {
      Residues *const table = &dates->tables.items[t];
      if (residues_contain(table, singles->items[i] + table->period))
        residues_add(table, singles->items[i]);
    }
  const Dates periodic = {.tables = dates->tables};
  size_t kept = 0;
  for (size_t i = 0; i < singles->count; i++)
    if (!dates_contain((Delayed){&periodic, 0}, singles->items[i]))
      singles->items[kept++] = singles->items[i];
  singles->count = kept;
}

static void drop_covered_by(Residues *table, const Residues *coarse) {
  if (table->period % coarse->period == 0)
    for (uint32_t i = 0; i < table->period; i++)
      if (table->first[i] != NEVER && residues_contain(coarse, table->first[i]))
        table->first[i] = NEVER;
}

static void drop_covered(Dates *dates) {
  Residues *const tables = dates->tables.items;
  size_t kept = 0;
  for (size_t i = 0; i < dates->tables.count; i++) {
    for (size_t coarse = 0; coarse < kept; coarse++)
      drop_covered_by(&tables[i], &tables[coarse]);
    if (residues_count(&tables[i]))
      tables[kept++] = tables[i];
    else
      free(tables[i].first);
  }
  dates->tables.count = kept;
}

void dates_simplify(Dates *dates, uint32_t hint) {
  for (uint32_t period = UINT32_MAX; (period = longest_period_below(dates, period)) > 1;)
    shorten_table(dates, period, hint);
  absorb_singles(dates);
  drop_covered(dates);
}
