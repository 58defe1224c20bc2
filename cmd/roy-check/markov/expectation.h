// Expected rewards of a chain, by simulation: R with F, C<=t or I=t.
#ifndef ROY_MARKOV_EXPECTATION_H
#define ROY_MARKOV_EXPECTATION_H

#include "model/solving.h"

bool expectation_accepts(const Model *origin, const Query *query, const Request *request);
bool expectation_solve(Model *model, Batch batch, const Request *request, Error *error);

#endif
