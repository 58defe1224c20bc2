// A set of points made of boxes. It is a sorted list of slabs along x; each slab's cross-section is
// a list along y, and each of those a list along z. Cross-sections are shared, and never change.
// NULL is the empty solid.
//
// On its own, that would let every box slice all the others in its row. So there are six levels:
// the first three choose a tile, and the last three describe what is in it, reaching to infinity
// where a box goes on into the next tile.
#ifndef ROY_TRACE_SOLID_H
#define ROY_TRACE_SOLID_H

#include "core/memory.h"
#include "trace/point.h"

#include <stdbool.h>

enum { SOLID_LEVELS = 2 * AXES };

typedef ARRAY(double) Cuts;

// Where tiles meet, in rising order. Solids that are combined must have the same tiling.
typedef struct {
  Cuts cuts[AXES];
} Tiling;

typedef struct Solid Solid;

typedef struct {
  double low, high;
  Solid *section; // NULL at the last level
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

// These return a reference, which the caller releases. `level` is the operands': 0 for whole
// solids.
Solid *solid_box(Box box, const Tiling *tiling, SolidBudget *budget);
Solid *solid_combine(SolidOperation operation, Solid *a, Solid *b, int level, SolidBudget *budget);
Solid *solid_share(Solid *solid);
void solid_release(Solid *solid, SolidBudget *budget);

// Combines and releases all of them, in pairs, which keeps the operands small. Not a difference.
Solid *solid_fold(SolidOperation operation, Solid **solids, size_t count, int level,
                  SolidBudget *budget);

bool solid_contains(const Solid *solid, Point point);

#endif
