// Writes all of a study's answers.
#ifndef ROY_STATS_REPORT_H
#define ROY_STATS_REPORT_H

#include "study.h"

#include "core/command.h"

bool report_study(const Study *study, Verdicts *verdicts, Error *error);

#endif
