// Turns a path of zones into a run, with the earliest dates at which its steps can be taken.
#ifndef ROY_MODEL_ZONE_WITNESS_H
#define ROY_MODEL_ZONE_WITNESS_H

#include "model/zone/plan.h"

bool zone_realise(const ZonePlan *plan, const Path *path, PathRow *row, void *context,
                  Error *error);

#endif
