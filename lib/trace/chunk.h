// The rows that one thread made of one block of input, column by column. A chunk starts as
// {.plan = plan}. Its texts borrow from the block, or from its own store.
#ifndef ROY_TRACE_CHUNK_H
#define ROY_TRACE_CHUNK_H

#include "trace/plan.h"

// Consecutive rows with one name and one style of time. A fault ends it, and the rows that follow
// under the same name are dropped.
typedef struct {
  Span name; // empty if the rows name no trace
  size_t first, count;
  TimeStyle style;
  bool has_style;
  bool has_gaps;  // --missing: some numbers are NaN, texts NULL or times TIME_UNKNOWN
  bool is_orphan; // a damaged line, whose name is a guess at best
  char *fault;
  uint64_t line; // of the fault, or else of the first row
} Segment;

typedef struct {
  double *numbers;
  Span *texts;
} FieldValues;

typedef struct {
  const Plan *plan;
  size_t count, capacity;
  FieldValues *values; // for each field
  Time *times;
  uint64_t *lines; // within the block, from 1
  uint64_t line_count;
  ARRAY(Segment) segments;
  ARRAY(Buffer) store; // only the last page takes more, and none ever moves
} Chunk;

// An empty cell has NULL text. This one stands for a key that a JSON row lacks.
#define CELL_ABSENT ((Span){NULL, 1})

void chunk_clear(Chunk *chunk);
void chunk_free(Chunk *chunk);

// A copy that lasts until the chunk is cleared.
Span chunk_keep(Chunk *chunk, Span text);

// `cells` is indexed by the fields' sources.
void chunk_add_row(Chunk *chunk, const Span *cells, uint64_t line);

// A line that is no row, with what seems to be the name of its trace, or NULL text.
void chunk_add_fault(Chunk *chunk, Span name, bool name_is_sure, uint64_t line, const Error *fault);

#endif
