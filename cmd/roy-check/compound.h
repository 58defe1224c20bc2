// Queries that join deadlines with !, &&, || and the like. Each window needs an exploration of its
// own, so the parts are answered one by one, and only as far as the verdict needs.
#ifndef ROY_CHECK_COMPOUND_H
#define ROY_CHECK_COMPOUND_H

#include "roy-check/route.h"

// The route and the witness are those of the part that settled it.
bool compound_answer(Model *model, Query *query, const Request *request, MethodChoice choice,
                     Route *taken, Error *error);

#endif
