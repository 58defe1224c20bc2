// A union of arithmetic progressions that share a period, as a table of where each one starts.
#ifndef ROY_MCTI_RESIDUES_H
#define ROY_MCTI_RESIDUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A progression starts before twice the square of the nodes, and two of them meet within the
// product of their periods. With MAX_TASK_NODES, no date comes near NEVER.
typedef int64_t Date;
#define NEVER (INT64_MAX / 2)

typedef struct {
  uint32_t period;
  Date *first; // by remainder; NEVER where there is no progression. Release with free.
} Residues;

Residues residues_empty(uint32_t period);
size_t residues_count(const Residues *set);

static inline Date *residues_slot(const Residues *set, Date date) {
  return &set->first[(uint64_t)date % set->period];
}

static inline bool residues_contain(const Residues *set, Date date) {
  return date >= 0 && *residues_slot(set, date) <= date;
}

static inline void residues_add(Residues *set, Date first) {
  Date *const slot = residues_slot(set, first);
  if (first < *slot)
    *slot = first;
}

// Adds a set of the same period, delayed.
void residues_merge(Residues *set, const Residues *added, Date delay);

// The smallest set of another period that holds this one, and the largest that it holds. Both take
// time linear in the periods: Böcker and Lipták's round robin, Algorithmica 48, 2007.
Residues residues_around(const Residues *set, uint32_t period);
Residues residues_within(const Residues *set, uint32_t period);

// The earliest date of `a` that is also a date of `b` plus `delay`, if that is before `limit`;
// else the limit. Its time follows the sum of the periods, not their product.
Date residues_meet(const Residues *a, const Residues *b, Date delay, Date limit);

#endif
