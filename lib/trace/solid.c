#include "trace/solid.h"

#include <math.h>
#include <string.h>

typedef ARRAY(Slab) Slabs;

static void spend(size_t *left, size_t amount, SolidBudget *budget) {
  budget->exceeded |= amount > *left;
  *left -= amount > *left ? *left : amount;
}

bool solid_spend_step(SolidBudget *budget) {
  spend(&budget->steps, 1, budget);
  return !budget->exceeded;
}

static Solid *solid_of(const Slab *slabs, size_t count, SolidBudget *budget) {
  if (!count)
    return NULL;
  spend(&budget->slabs, count, budget);
  Solid *const solid = allocate(1, sizeof *solid + count * sizeof *slabs);
  solid->references = 1;
  solid->count = count;
  memcpy(solid->slabs, slabs, count * sizeof *slabs);
  return solid;
}

Solid *solid_box(Point low, Point high, SolidBudget *budget) {
  for (int axis = 0; axis < AXES; axis++)
    if (low.at[axis] >= high.at[axis])
      return NULL;
  Solid *solid = NULL;
  for (int axis = AXES - 1; axis >= 0; axis--)
    solid = solid_of(&(Slab){low.at[axis], high.at[axis], solid}, 1, budget);
  return solid;
}

Solid *solid_share(Solid *solid) {
  if (solid)
    solid->references++;
  return solid;
}

void solid_release(Solid *solid, SolidBudget *budget) {
  if (!solid || --solid->references)
    return;
  for (size_t i = 0; i < solid->count; i++)
    solid_release(solid->slabs[i].section, budget);
  budget->slabs += solid->count;
  free(solid);
}

static bool solids_equal(const Solid *a, const Solid *b) {
  if (a == b)
    return true;
  if (!a || !b || a->count != b->count)
    return false;
  for (size_t i = 0; i < a->count; i++)
    if (a->slabs[i].low != b->slabs[i].low || a->slabs[i].high != b->slabs[i].high ||
        !solids_equal(a->slabs[i].section, b->slabs[i].section))
      return false;
  return true;
}

static void append(Slabs *slabs, Slab slab, SolidBudget *budget) {
  Slab *const last = slabs->count ? &slabs->items[slabs->count - 1] : NULL;
  if (last && last->high == slab.low && solids_equal(last->section, slab.section)) {
    last->high = slab.high;
    solid_release(slab.section, budget);
    return;
  }
  PUSH(*slabs, slab);
}

// One operand's part in a sweep along an axis.
typedef struct {
  const Slab *next, *end;
} Sweep;

// The slab that holds `at`, or NULL. Lowers *until to where that stops being so.
static const Slab *sweep_to(Sweep *sweep, double at, double *until) {
  while (sweep->next < sweep->end && sweep->next->high <= at)
    sweep->next++;
  if (sweep->next == sweep->end)
    return NULL;
  const bool inside = sweep->next->low <= at;
  const double edge = inside ? sweep->next->high : sweep->next->low;
  *until = edge < *until ? edge : *until;
  return inside ? sweep->next : NULL;
}

static bool keeps(SolidOperation operation, bool in_a, bool in_b) {
  if (operation == SOLID_UNION)
    return in_a || in_b;
  return in_a && in_b == (operation == SOLID_INTERSECTION);
}

Solid *solid_combine(SolidOperation operation, Solid *a, Solid *b, int axis, SolidBudget *budget) {
  if (!a || !b || a == b)
    return keeps(operation, a, b) ? solid_share(a ? a : b) : NULL;
  spend(&budget->steps, a->count + b->count, budget);
  Sweep first = {a->slabs, a->slabs + a->count}, second = {b->slabs, b->slabs + b->count};
  Slabs slabs = {0};
  for (double at = -INFINITY; at < INFINITY && !budget->exceeded;) {
    Slab slab = {at, INFINITY, NULL};
    const Slab *const in_a = sweep_to(&first, at, &slab.high);
    const Slab *const in_b = sweep_to(&second, at, &slab.high);
    if (axis < AXES - 1)
      slab.section = solid_combine(operation, in_a ? in_a->section : NULL,
                                   in_b ? in_b->section : NULL, axis + 1, budget);
    if (axis < AXES - 1 ? slab.section != NULL : keeps(operation, in_a, in_b))
      append(&slabs, slab, budget);
    at = slab.high;
  }
  Solid *const solid = solid_of(slabs.items, slabs.count, budget);
  free(slabs.items);
  return solid;
}

Solid *solid_fold(SolidOperation operation, Solid **solids, size_t count, int axis,
                  SolidBudget *budget) {
  if (count <= 1)
    return count ? solids[0] : NULL;
  Solid *const a = solid_fold(operation, solids, count / 2, axis, budget);
  Solid *const b = solid_fold(operation, solids + count / 2, count - count / 2, axis, budget);
  Solid *const solid = solid_combine(operation, a, b, axis, budget);
  solid_release(a, budget);
  solid_release(b, budget);
  return solid;
}

void solid_bound(const Solid *solid, int axis, Point *low, Point *high) {
  if (!solid)
    return;
  low->at[axis] = fmin(low->at[axis], solid->slabs[0].low);
  high->at[axis] = fmax(high->at[axis], solid->slabs[solid->count - 1].high);
  for (size_t i = 0; i < solid->count; i++)
    solid_bound(solid->slabs[i].section, axis + 1, low, high);
}

bool solid_contains(const Solid *solid, Point point) {
  for (int axis = 0; axis < AXES; axis++) {
    if (!solid)
      return false;
    const Slab *slab = solid->slabs;
    for (size_t count = solid->count; count > 1; count -= count / 2)
      slab += slab[count / 2].low <= point.at[axis] ? count / 2 : 0;
    if (!(slab->low <= point.at[axis] && point.at[axis] < slab->high))
      return false;
    solid = slab->section;
  }
  return true;
}
