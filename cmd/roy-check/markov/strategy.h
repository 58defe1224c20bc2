// Strategies, written as `choice` records to the file of --strategy.
#ifndef ROY_MARKOV_STRATEGY_H
#define ROY_MARKOV_STRATEGY_H

#include "horizon.h"
#include "matrix.h"
#include "model/solving.h"

// One record for each change in the schedule, in states that have a choice. A choice of NOWHERE
// means to wait. The schedule is sorted.
bool strategy_write(const Matrix *matrix, const Query *query, Schedule *schedule,
                    const Request *request, Error *error);

#endif
