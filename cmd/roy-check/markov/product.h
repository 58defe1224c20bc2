// The probability of any formula of linear time, in a chain or decision process (Courcoubetis and
// Yannakakis). In the product with the formula's automaton, it is that of reaching a pair from
// which some one claim can be proved almost surely.
#ifndef ROY_MARKOV_PRODUCT_H
#define ROY_MARKOV_PRODUCT_H

#include "measure.h"

// The value in each state, which the caller frees. NULL if time or memory did not suffice.
Bounds *product_solve(const Measuring *measuring);

#endif
