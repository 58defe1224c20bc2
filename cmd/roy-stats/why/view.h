// The text view of the records of kind fit, effect and region.
#ifndef ROY_STATS_WHY_VIEW_H
#define ROY_STATS_WHY_VIEW_H

#include "core/buffer.h"
#include "core/json.h"

// `input_width` is the number of columns that the inputs' names and levels need.
void why_describe(const Json *record, size_t input_width, Buffer *out);

#endif
