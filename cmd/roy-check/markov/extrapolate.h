// Speeds up a pair of vectors that sweeps are making proportional to each other.
#ifndef ROY_MARKOV_EXTRAPOLATE_H
#define ROY_MARKOV_EXTRAPOLATE_H

#include "bounds.h"

// Moves `now` on by a multiple of its change since `earlier`, and copies it there. The multiple,
// which is returned, makes the two lanes as nearly proportional as it can (least squares), but
// takes no more than half of any entry.
double extrapolate(Pair *now, Pair *earlier, size_t count);

#endif
