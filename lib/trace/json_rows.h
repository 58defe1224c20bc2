// Turns JSON objects into rows. Each thread has a JsonRows, which starts as {0}.
#ifndef ROY_TRACE_JSON_ROWS_H
#define ROY_TRACE_JSON_ROWS_H

#include "trace/chunk.h"
#include "trace/json_shape.h"

enum { JSON_SHAPES = 8 };

typedef struct {
  JsonParser *parser;
  JsonShape shapes[JSON_SHAPES];
  size_t latest, learnt;
  const Json **wanted;
  Span *cells;
} JsonRows;

// `first` is the input's first row, or NULL.
void json_make_plan(Plan *plan, const TraceQuery *query, const Json *first, bool split);

// The block must lie in a Buffer.
void json_rows_parse(JsonRows *rows, Span block, Chunk *chunk);

void json_rows_add(JsonRows *rows, const Json *row, uint64_t line, Chunk *chunk);
void json_rows_free(JsonRows *rows);

#endif
