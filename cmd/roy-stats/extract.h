// Takes what the statistics need from one parsed result, into its observer's batch.
#ifndef ROY_STATS_EXTRACT_H
#define ROY_STATS_EXTRACT_H

#include "observe.h"

// `text` is the result's line.
bool extract_result(Observer *observer, const Parsed *parsed, Span text, Error *error);

// For shapes.h, with an Observer as its context.
void extract_want(void *context, const Parsed *parsed, JsonList *wanted);

#endif
