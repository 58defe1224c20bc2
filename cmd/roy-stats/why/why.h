// The records of --why: for each pred a fit, its effects and its regions.
#ifndef ROY_STATS_WHY_WHY_H
#define ROY_STATS_WHY_WHY_H

#include "roy-stats/writer.h"

bool write_why(Writer *writer, Subject subject, Error *error);

#endif
