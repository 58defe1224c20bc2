// Puts each record of a JSON array, or each pretty-printed record, on a line of its own, as the
// text streams by. Blank lines are added so that a record keeps the number of its first line.
#ifndef ROY_CORE_REFLOW_H
#define ROY_CORE_REFLOW_H

#include "core/buffer.h"

// Starts as {0}.
typedef struct {
  uint64_t lines_in, lines_out;
  size_t depth; // inside the current record
  bool in_list, in_string, escaped, after_space;
} Reflow;

typedef enum { LAYOUT_UNKNOWN, LAYOUT_LINES, LAYOUT_SPREAD } Layout;

// Judges by the start of a stream; unknown until enough of it is there.
Layout reflow_layout(Span start);

void reflow_add(Reflow *reflow, Span text, Buffer *out);

#endif
