// How much each input matters to a pred, from 0 to 1, assuming no shape for its effect: the share
// of the outcome's entropy that knowing the input removes, alone or once any one other is known.
// Each cut of an input's range must pay for its own description, so chance patterns count for
// nothing.
#ifndef ROY_STATS_WHY_IMPORTANCE_H
#define ROY_STATS_WHY_IMPORTANCE_H

#include "features.h"

// Fills one value for each varying input.
void importance_measure(const Features *features, const uint8_t *outcomes, double *importance);

#endif
