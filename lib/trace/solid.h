// A set of points made of boxes that include their low faces and exclude their high ones. It is a
// sorted list of slabs along x; each slab's cross-section is a list along y, and each of those a
// list along z. Cross-sections are shared, and never change. NULL is the empty solid.
#ifndef ROY_TRACE_SOLID_H
#define ROY_TRACE_SOLID_H

#include "core/memory.h"
#include "trace/point.h"

#include <stdbool.h>

typedef struct Solid Solid;

typedef struct {
  double low, high;
  Solid *section; // NULL along the last axis
} Slab;

struct Solid {
  size_t references, count;
  Slab slabs[];
};

typedef enum { SOLID_UNION, SOLID_INTERSECTION, SOLID_DIFFERENCE } SolidOperation;

// What solids may still cost; once either is spent, results are incomplete and must be refused.
typedef struct {
  size_t slabs; // alive at once
  size_t steps;
  bool exceeded;
} SolidBudget;

// False once the budget is exceeded.
bool solid_spend_step(SolidBudget *budget);

// These return a reference, which the caller releases. `axis` is the one along which the operands
// are listed: AXIS_X for whole solids.
Solid *solid_box(Point low, Point high, SolidBudget *budget);
Solid *solid_combine(SolidOperation operation, Solid *a, Solid *b, int axis, SolidBudget *budget);
Solid *solid_share(Solid *solid);
void solid_release(Solid *solid, SolidBudget *budget);

// Combines and releases all of them, in pairs, which keeps the operands small. Not a difference.
Solid *solid_fold(SolidOperation operation, Solid **solids, size_t count, int axis,
                  SolidBudget *budget);

// Widens the box from *low to *high, along this axis and the later ones, to hold the solid.
void solid_bound(const Solid *solid, int axis, Point *low, Point *high);

bool solid_contains(const Solid *solid, Point point);

#endif
