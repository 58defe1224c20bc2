// What --missing does with the cells that a trace lacks. Each trace has a Gaps, which starts as
// {0}.
#ifndef ROY_TRACE_GAPS_H
#define ROY_TRACE_GAPS_H

#include "trace/chunk.h"

typedef struct {
  bool seen;
  double number;
  Span text;
  Buffer copy;
} Held;

typedef struct {
  Held *fields;
  size_t field_count;
  bool has_time;
  Time time;
} Gaps;

// Fills the segment's gaps or drops their rows, in place, and remembers its last values.
void gaps_close(Gaps *gaps, Chunk *chunk, Segment *segment);

// Call before the chunk is cleared, after the rows have been used.
void gaps_keep(Gaps *gaps);

// A field that no row has had a value for, or NULL.
const Field *gaps_never_seen(const Gaps *gaps, const Plan *plan);

void gaps_free(Gaps *gaps);

#endif
