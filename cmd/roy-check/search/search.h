// The solutions that hang on any semantics with a state space.
#ifndef ROY_CHECK_SEARCH_SEARCH_H
#define ROY_CHECK_SEARCH_SEARCH_H

#include "model/solving.h"

extern const Family search_family;

// Writes the state graph to standard output, as node and edge records.
bool drawing_solve(Model *model, Batch batch, const Request *request, Error *error);

#endif
