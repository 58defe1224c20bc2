// Rewrites a set of dates with fewer progressions, none of which another covers. The shortest form
// is NP-hard to find, so this is greedy.
#ifndef ROY_MCTI_SIMPLIFY_H
#define ROY_MCTI_SIMPLIFY_H

#include "roy-mcti/dates.h"

// `hint` is a period worth trying beside the divisors of those in use, or 0.
void dates_simplify(Dates *dates, uint32_t hint);

#endif
