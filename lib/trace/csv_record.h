// Splits one CSV record into its cells, and has libcsv read the quoted part. A splitter starts
// as {0}, and its cells last until its next call.
#ifndef ROY_TRACE_CSV_RECORD_H
#define ROY_TRACE_CSV_RECORD_H

#include "trace/plan.h"

typedef struct {
  Spans cells;  // without quotes or the spaces around them
  bool copied;  // some cells lie in `text`, not in the input
  size_t lines; // how many the record took
  Buffer text;
  struct csv_parser *parser;
} Splitter;

typedef enum {
  SPLIT_DONE,
  SPLIT_BAD_QUOTE,
  SPLIT_UNFINISHED // the text ended inside quotes, and nothing was taken
} Split;

// Takes a record off the front of *rest.
Split splitter_take(Splitter *splitter, Span *rest, char separator);
void splitter_free(Splitter *splitter);

// The number of cells up to the last that holds anything.
size_t csv_filled_width(const Spans *cells);

#endif
