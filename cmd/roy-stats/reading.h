// Feeds the input files to a study, on all processors and in order.
#ifndef ROY_STATS_READING_H
#define ROY_STATS_READING_H

#include "study.h"

bool read_results(Study *study, Error *error);

#endif
