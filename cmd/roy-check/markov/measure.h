// Turns a question about a matrix into problems for the solvers.
#ifndef ROY_MARKOV_MEASURE_H
#define ROY_MARKOV_MEASURE_H

#include "horizon.h"
#include "matrix.h"
#include "question.h"

typedef struct {
  const Matrix *matrix;
  const Question *question;
  const bool *hold; // by state; NULL for true
  const bool *goal;
  const bool *const *literals; // for ASK_LINEAR, in place of those two
  const bool *wanted;          // the states whose values matter; NULL for all
  Effort effort;
  Schedule *schedule; // gets the optimal choices; may be NULL
} Measuring;

// The value in each state, which the caller frees. For ASK_LINEAR, see product.h.
Bounds *measure_solve(const Measuring *measuring);

#endif
