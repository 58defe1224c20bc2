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

static size_t cuts_up_to(const Cuts *cuts, double coordinate) {
  size_t low = 0;
  for (size_t high = cuts->count; low < high;)
    if (cuts->items[(low + high) / 2] <= coordinate)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

// Along each axis a box has a first tile, a last, and those between, which it fills.
static Solid *box_from_level(Box box, const Tiling *tiling, int level, SolidBudget *budget) {
  if (level == SOLID_LEVELS)
    return NULL;
  const double low = box.low.at[level % AXES], high = box.high.at[level % AXES];
  if (level >= AXES)
    return solid_of(&(Slab){low, high, box_from_level(box, tiling, level + 1, budget)}, 1, budget);
  const Cuts *const cuts = &tiling->cuts[level];
  const size_t first = cuts_up_to(cuts, low), last = cuts_up_to(cuts, nextafter(high, -INFINITY));
  Slab slabs[3];
  size_t count = 0;
  for (size_t from = first, to = first; from <= last;
       from = to + 1, to = from < last ? last - 1 : last) {
    const double start = from ? cuts->items[from - 1] : -INFINITY;
    const double end = to < cuts->count ? cuts->items[to] : INFINITY;
    box.low.at[level] = low > start ? low : -INFINITY;
    box.high.at[level] = high < end ? high : INFINITY;
    slabs[count++] = (Slab){start, end, box_from_level(box, tiling, level + 1, budget)};
  }
  return solid_of(slabs, count, budget);
}

Solid *solid_box(Box box, const Tiling *tiling, SolidBudget *budget) {
  return budget->exceeded ? NULL : box_from_level(box, tiling, 0, budget);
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

Solid *solid_combine(SolidOperation operation, Solid *a, Solid *b, int level, SolidBudget *budget) {
  if (!a || !b || a == b)
    return keeps(operation, a, b) ? solid_share(a ? a : b) : NULL;
  spend(&budget->steps, a->count + b->count, budget);
  Sweep first = {a->slabs, a->slabs + a->count}, second = {b->slabs, b->slabs + b->count};
  Slabs slabs = {0};
  for (double at = -INFINITY; at < INFINITY && !budget->exceeded;) {
    Slab slab = {at, INFINITY, NULL};
    const Slab *const in_a = sweep_to(&first, at, &slab.high);
    const Slab *const in_b = sweep_to(&second, at, &slab.high);
    if (level < SOLID_LEVELS - 1)
      slab.section = solid_combine(operation, in_a ? in_a->section : NULL,
                                   in_b ? in_b->section : NULL, level + 1, budget);
    if (level < SOLID_LEVELS - 1 ? slab.section != NULL : keeps(operation, in_a, in_b))
      append(&slabs, slab, budget);
    at = slab.high;
  }
  Solid *const solid = solid_of(slabs.items, slabs.count, budget);
  free(slabs.items);
  return solid;
}

Solid *solid_fold(SolidOperation operation, Solid **solids, size_t count, int level,
                  SolidBudget *budget) {
  if (count <= 1)
    return count ? solids[0] : NULL;
  Solid *const a = solid_fold(operation, solids, count / 2, level, budget);
  Solid *const b = solid_fold(operation, solids + count / 2, count - count / 2, level, budget);
  Solid *const solid = solid_combine(operation, a, b, level, budget);
  solid_release(a, budget);
  solid_release(b, budget);
  return solid;
}

bool solid_contains(const Solid *solid, Point point) {
  for (int level = 0; level < SOLID_LEVELS; level++) {
    const int axis = level % AXES;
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
