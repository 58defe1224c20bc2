// One trace on its way to the sink: checks what spans its rows, and cuts them into batches.
#ifndef ROY_TRACE_FEED_H
#define ROY_TRACE_FEED_H

#include "trace/gaps.h"

typedef struct Feed {
  Trace trace;
  const Plan *plan;
  const TraceSink *sink;
  char *name;
  Values *batch;
  Gaps gaps;
  bool has_time;
  Time last_time;
  Error *fault;
  bool ended;
  struct Feed *next; // the trace that began after it
} Feed;

// Begins a trace. It borrows the file's name, the plan and the sink.
Feed *feed_begin(Span name, const char *file, const Plan *plan, const TraceSink *sink);

// The trace's first fault stands. Line 0 stands for the whole file.
void feed_fail(Feed *feed, uint64_t line, const char *message);

// Passes on the segment's rows, and then its fault. `lines_before` the chunk turns its line
// numbers into the file's.
bool feed_segment(Feed *feed, Chunk *chunk, Segment *segment, uint64_t lines_before, Error *error);

// Does nothing the second time.
bool feed_end(Feed *feed, Error *error);

// Abandons a trace that has not ended.
void feed_free(Feed *feed);

#endif
