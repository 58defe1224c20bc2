// Finding routes through the solving graph, from a model to a solution for a query.
#ifndef ROY_CHECK_ROUTE_H
#define ROY_CHECK_ROUTE_H

#include "roy-check/check.h"

enum { ROUTE_MOST_STEPS = 4 };

typedef struct {
  const Translation *steps[ROUTE_MOST_STEPS];
  size_t length;
  const Solution *solution; // NULL if there is no route
} Route;

typedef ARRAY(Route) Routes;

// Appends every route, best first: by method, then by length, and a translation made for the
// semantics before a general one. A route that refuses the query with a reason leaves it in
// `refusal`.
void routes_find(const Model *model, const Query *query, const Request *request,
                 MethodChoice choice, Routes *routes, Error *refusal);

bool route_equal(const Route *a, const Route *b);

#endif
