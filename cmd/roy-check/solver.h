// Takes each query along its routes until one decides it. Queries with the same route travel
// together, and so share one translation and one exploration.
#ifndef ROY_CHECK_SOLVER_H
#define ROY_CHECK_SOLVER_H

#include "roy-check/route.h"

// Fills each query's answer, and in `taken` the route that it came by.
bool solver_answer(Model *model, Queries *queries, const Request *request, MethodChoice choice,
                   Route *taken, Error *error);

#endif
