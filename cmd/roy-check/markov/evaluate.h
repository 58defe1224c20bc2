// Evaluates a query in every state of a matrix, from the leaves up. Values are bounds; a condition
// is 0 or 1, and [0, 1] where it cannot be decided.
#ifndef ROY_MARKOV_EVALUATE_H
#define ROY_MARKOV_EVALUATE_H

#include "horizon.h"
#include "matrix.h"

typedef struct {
  const Matrix *matrix;
  const Scope *scope;
  Effort effort;
  double padding; // comparisons allow this much for the model's own rounding

  const Expr *leading; // the measure whose bounds and choices are kept
  Bounds leading_value;
  Schedule *schedule; // may be NULL

  bool imprecise;    // a solver stopped short of the precision
  bool ambiguous;    // a measure depended on an undecided condition
  bool too_large;    // a formula's automaton, or the product with it, could not be built
  bool needs_memory; // the strategy depends on the run so far, so the schedule stays empty
  Buffer printed;    // the states of filter(print, ...), as JSON
  Error *error;
} Evaluation;

// Checks a query without any states, and adds the rewards that it needs to the matrix. *obstacle
// says why, if the solvers cannot take it.
bool evaluation_prepare(Matrix *matrix, const Scope *scope, const Expr *expr, const char **obstacle,
                        Error *error);

bool evaluation_is_condition(const Scope *scope, const Expr *expr);

// The values, which the caller frees, or NULL after a fault. Only those in `wanted` (NULL for all)
// need be precise.
Bounds *evaluate(Evaluation *evaluation, const Expr *expr, const bool *wanted);

// Where a condition surely holds, and where it may. The caller frees both.
typedef struct {
  bool *sure, *possible;
  bool decided; // they are the same
} Truths;

bool evaluate_truths(Evaluation *evaluation, const Expr *expr, bool negated, Truths *truths);
void truths_free(Truths *truths);

// The operators that have files of their own.
bool filter_prepare(const Scope *scope, const Expr *filter, Error *error);
bool filter_is_condition(const Scope *scope, const Expr *filter);
Bounds *filter_evaluate(Evaluation *evaluation, const Expr *filter);
Bounds *quantifier_evaluate(Evaluation *evaluation, const Expr *quantifier);

#endif
