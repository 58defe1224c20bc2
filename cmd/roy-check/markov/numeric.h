// The solutions that work on a model's whole matrix.
#ifndef ROY_MARKOV_NUMERIC_H
#define ROY_MARKOV_NUMERIC_H

#include "matrix.h"
#include "model/solving.h"
#include "problem.h"

// P, R, S and filter.
bool numeric_solve(Model *model, Batch batch, const Request *request, Error *error);

// Reachability and safety games between the controllable actions and the rest.
bool control_solve(Model *model, Batch batch, const Request *request, Error *error);

// Builds the matrix. If it does not fit the budget, *complete is false and the answers say so.
bool numeric_explore(Matrix *matrix, Batch batch, const Request *request, bool *complete,
                     Error *error);

Effort numeric_effort(const Matrix *matrix, const Request *request);

#endif
