// The text view of roy-stats's records.
#ifndef ROY_STATS_VIEW_H
#define ROY_STATS_VIEW_H

#include "why/table.h"

// Set `show_spec` and leave the rest zero.
typedef struct {
  bool show_spec;
  uint64_t results;
  size_t pred_width, input_width;
  Buffer heading, last_heading;
  bool new_group;
  uint64_t errors_told; // for the present group
} View;

// Prepares for the records of one group.
void view_fit(View *view, const Names *preds, const Table *inputs, uint64_t results);

// For core/records.h, with a View as its context.
void view_describe(void *context, const Json *record, Buffer *out);

void view_free(View *view);

#endif
