#include "cholesky.h"

#include <math.h>

static double dot(const double *a, const double *b, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += a[i] * b[i];
  return sum;
}

void cholesky_factor(double *matrix, size_t size, bool *dropped, double tolerance) {
  for (size_t i = 0; i < size; i++) {
    double *const row = matrix + i * size;
    for (size_t j = 0; j < i; j++) {
      const double *const earlier = matrix + j * size;
      row[j] = dropped[j] ? 0 : (row[j] - dot(row, earlier, j)) / earlier[j];
    }
    const double rest = row[i] - dot(row, row, i);
    dropped[i] |= !(rest > tolerance * row[i]);
    row[i] = dropped[i] ? 1 : sqrt(rest);
  }
}

void cholesky_solve(const double *factor, size_t size, const bool *dropped, double *vector) {
  for (size_t i = 0; i < size; i++) {
    const double *const row = factor + i * size;
    vector[i] = dropped[i] ? 0 : (vector[i] - dot(row, vector, i)) / row[i];
  }
  for (size_t i = size; i-- > 0;) {
    const double *const row = factor + i * size;
    vector[i] /= row[i];
    for (size_t j = 0; j < i; j++)
      vector[j] -= row[j] * vector[i];
  }
}
