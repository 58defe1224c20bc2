// A path through a state space, as the trace rows of an answer.
#ifndef ROY_CHECK_SEARCH_WITNESS_H
#define ROY_CHECK_SEARCH_WITNESS_H

#include "model/model.h"

#define WITNESS_NO_LOOP SIZE_MAX

// `loop` is the position in the path to which its end returns.
bool witness_write(const Model *model, const Path *path, size_t loop, Answer *answer, Error *error);

#endif
