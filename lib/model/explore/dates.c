#include "model/explore/dates.h"

// A whole number, and so many steps that are smaller than any other difference.
typedef struct {
  int64_t whole, nudges;
} Date;

static bool relax(Date *dates, const DateConstraint *constraint) {
  const Date from = dates[constraint->step];
  const Date least = {from.whole - constraint->bound, from.nudges + constraint->strict};
  Date *const date = &dates[constraint->minus];
  if (date->whole > least.whole || (date->whole == least.whole && date->nudges >= least.nudges))
    return false;
  *date = least;
  return true;
}

static int by_raised_step(const void *left, const void *right) {
  const size_t a = ((const DateConstraint *)left)->minus,
               b = ((const DateConstraint *)right)->minus;
  return (a > b) - (a < b);
}

// Bellman and Ford's algorithm. Sweeping both ways settles most paths in a few rounds.
static bool settle(const DateConstraints *constraints, size_t count, Date *dates) {
  for (size_t round = 0; round <= count && dates[0].whole == 0 && dates[0].nudges == 0; round++) {
    bool changed = false;
    for (size_t i = 0; i < constraints->count; i++)
      changed |= relax(dates, &constraints->items[i]);
    for (size_t i = constraints->count; i-- > 0;)
      changed |= relax(dates, &constraints->items[i]);
    if (!changed)
      return true;
  }
  return false;
}

bool dates_solve(DateConstraints *constraints, size_t count, double *dates, Error *error) {
  RESERVE(*constraints, constraints->count + count);
  for (size_t step = 1; step < count; step++)
    PUSH(*constraints, (DateConstraint){step - 1, step, 0, false});
  qsort(constraints->items, constraints->count, sizeof *constraints->items, by_raised_step);
  Date *const settled = allocate(count + 1, sizeof *settled);
  const bool ok = settle(constraints, count, settled);
  double nudge = 0.5;
  for (size_t step = 0; step < count; step++)
    while ((double)settled[step].nudges * nudge >= 1)
      nudge /= 2;
  for (size_t step = 0; step < count; step++)
    dates[step] = (double)settled[step].whole + (double)settled[step].nudges * nudge;
  free(settled);
  return ok || FAIL(error, "no dates fit the path that was found");
}
