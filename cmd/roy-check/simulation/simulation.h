// The solutions that hang on any semantics that can be simulated.
#ifndef ROY_CHECK_SIMULATION_SIMULATION_H
#define ROY_CHECK_SIMULATION_SIMULATION_H

#include "model/solving.h"

extern const Family simulation_family;

// P=? and P>=p.
bool estimate_solve(Model *model, Batch batch, const Request *request, Error *error);

// A witness of E, or a counterexample to A; finding none decides nothing.
bool hunt_solve(Model *model, Batch batch, const Request *request, Error *error);

#endif
