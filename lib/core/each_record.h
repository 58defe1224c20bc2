// Reads every record of some files, for commands that need nothing quicker than one thread.
#ifndef ROY_CORE_EACH_RECORD_H
#define ROY_CORE_EACH_RECORD_H

#include "core/json.h"
#include "core/options.h"

// `take` gets each object in turn. The file and line are put before any error.
bool each_record(const Texts *files, bool (*take)(void *context, const Json *record, Error *error),
                 void *context, Error *error);

#endif
