// Solving with a symmetric matrix that has no negative eigenvalue. It is stored by rows, and only
// its lower triangle is read.
#ifndef ROY_STATS_WHY_CHOLESKY_H
#define ROY_STATS_WHY_CHOLESKY_H

#include <stdbool.h>
#include <stddef.h>

// Replaces the matrix by its factor, leaving out the rows marked in `dropped`. It also marks each
// row that earlier ones explain to within this share of itself.
void cholesky_factor(double *matrix, size_t size, bool *dropped, double tolerance);

// Replaces the vector by the solution, which is 0 for dropped rows.
void cholesky_solve(const double *factor, size_t size, const bool *dropped, double *vector);

#endif
