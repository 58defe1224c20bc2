// The records of --compare: how each pred's probability changed.
#ifndef ROY_STATS_COMPARE_H
#define ROY_STATS_COMPARE_H

#include "matching.h"

bool write_comparisons(Writer *writer, const Match *match, Error *error);

#endif
