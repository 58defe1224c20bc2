// An exact set of dates: single ones, and progressions by period. Starts as {0}; owns its parts.
#ifndef ROY_MCTI_DATES_H
#define ROY_MCTI_DATES_H

#include "core/memory.h"
#include "roy-mcti/residues.h"

typedef ARRAY(Date) DateList;

typedef struct {
  DateList singles;       // ascending
  ARRAY(Residues) tables; // by ascending period
} Dates;

// A borrowed set, each of whose dates is later by `delay`.
typedef struct {
  const Dates *dates;
  Date delay;
} Delayed;

// The set's table for the period, made if need be. Valid until another is made.
Residues *dates_table(Dates *dates, uint32_t period);

// `added` is ascending.
void dates_add_singles(Dates *dates, const DateList *added, Date delay);
void dates_add(Dates *dates, Delayed added);

bool dates_contain(Delayed set, Date date);

// The earliest date in both, or NEVER.
Date dates_meet(Delayed a, Delayed b);

// How many dates it stores.
size_t dates_size(const Dates *dates);
void dates_free(Dates *dates);

typedef struct {
  Date offset;
  uint32_t period; // 0 for a single date
} Progression;

typedef ARRAY(Progression) Progressions;

// Replaces the list with the set's progressions, by ascending offset.
void dates_list(const Dates *dates, Progressions *list);

int date_order(const void *a, const void *b);

#endif
