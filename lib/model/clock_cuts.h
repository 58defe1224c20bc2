// The clock values at which the conditions in a query may change their truth.
#ifndef ROY_MODEL_CLOCK_CUTS_H
#define ROY_MODEL_CLOCK_CUTS_H

#include "model/model.h"

enum { MOST_CUTS = 4096 };

// Appends constraints: wherever each has one truth value, so has each condition, for given
// variables. False, with the reason, if the query uses a clock in any other way.
bool clock_cuts(const Model *model, const Expr *expr, Constraints *found, Error *error);

#endif
