// A model's whole state graph as a process, with what queries need to know about its states. A
// deadlock loops on itself. The matrix owns its arrays and must not move.
#ifndef ROY_MARKOV_MATRIX_H
#define ROY_MARKOV_MATRIX_H

#include "bounds.h"
#include "model/explore/explorer.h"
#include "model/probe.h"
#include "process.h"

typedef struct {
  uint32_t index; // in the context
  ARRAY(double) of_state;
  ARRAY(double) of_choice; // its actions' rewards, each times its weight
} Rewards;

// Where a query is decided: the goal holds, or `hold` does not.
typedef struct {
  const Term *hold; // may be NULL
  const Term *goal;
  bool goal_negated;
} Stop;

typedef struct {
  Model *model;
  // If the caller lists any, a large graph is not followed beyond states that meet them all.
  ARRAY(Stop) stops;
  ARRAY(Rewards) rewards; // the caller lists those it wants before matrix_build
  Explorer explorer;
  Process process;
  ARRAY(bool) deadlock;
  ARRAY(uint32_t) owner; // by state, in a game
  ARRAY(uint32_t) label; // by choice, in a model without chance, where each edge is a choice
} Matrix;

// The matrix starts as {model}. Free it whatever this returns.
Exploration matrix_build(Matrix *matrix, Budget budget, Error *error);
void matrix_free(Matrix *matrix);

static inline bool matrix_has(const Matrix *matrix, unsigned characteristic) {
  return matrix->model->table.characteristics & characteristic;
}

// A term's value in every state, which the caller frees. NULL after a fault.
Bounds *matrix_evaluate(const Matrix *matrix, const Term *term, Error *error);

// Shows states to one thread.
typedef struct {
  const Matrix *matrix;
  void *worker;
  Probe probe;
} Viewer;

// The viewer must not move.
void viewer_init(Viewer *viewer, const Matrix *matrix);
void viewer_free(Viewer *viewer);

// Valid until the next call.
const RoyState *viewer_look(Viewer *viewer, StateId state);

// Adds "name":value for each variable, or for those that differ from `before`.
void viewer_put_variables(const Viewer *viewer, const int64_t *values, const int64_t *before,
                          Buffer *out);

#endif
