// Refuses a study that has nothing to say about what was asked, and names the likely cause.
#ifndef ROY_STATS_CHECKS_H
#define ROY_STATS_CHECKS_H

#include "study.h"

bool study_check(const Study *study, Error *error);

#endif
