// The records of kind estimate, test and mean.
#ifndef ROY_STATS_ESTIMATES_H
#define ROY_STATS_ESTIMATES_H

#include "writer.h"

bool write_estimates(Writer *writer, Subject subject, Error *error);
bool write_tests(Writer *writer, Subject subject, Error *error);
bool write_means(Writer *writer, Subject subject, Error *error);

#endif
