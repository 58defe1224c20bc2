// Arithmetic and logic on bounds, for queries that combine measures. Here bounds may be negative. A
// condition is 0 or 1, and [0, 1] when it is undecided.
#ifndef ROY_MARKOV_ARITHMETIC_H
#define ROY_MARKOV_ARITHMETIC_H

#include "bounds.h"
#include "logic/expr.h"

#define BOUNDS_UNKNOWN ((Bounds){-INFINITY, INFINITY})

bool arithmetic_supports(const Expr *expr);

// Bounds that are not exact are moved outwards by a relative amount.
Bounds arithmetic_pad(Bounds bounds, double relative);

Bounds arithmetic_sum(Bounds a, Bounds b);
Bounds arithmetic_quotient(Bounds a, Bounds b);
Bounds arithmetic_truth(Bounds number);
Bounds arithmetic_compare(ExprKind comparison, Bounds a, Bounds b);

// Applies the expression's operator to values of its operands. Comparisons first pad them.
Bounds arithmetic_apply(const Expr *expr, const Bounds *operands, double padding);

// A number to show for the bounds: the one with the fewest digits near their middle.
double arithmetic_representative(Bounds bounds);

#endif
