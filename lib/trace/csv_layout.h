// Finds a CSV file's separator, header and decimal mark from the text at its start.
#ifndef ROY_TRACE_CSV_LAYOUT_H
#define ROY_TRACE_CSV_LAYOUT_H

#include "trace/plan.h"

enum { CSV_SAMPLE_BYTES = 64 << 10, CSV_MAX_TITLE_LINES = 1000 };

typedef struct {
  char separator;
  size_t header_offset, body_offset;
  uint64_t header_line, lines_before_body;

  // A row need not have cells for empty names at the header's end, and may have one more, empty
  // cell if the first row does.
  size_t least_width, header_width, most_width;
} CsvLayout;

// False while more text could change the answer, which it cannot once the input has `ended`.
bool csv_find_layout(Span text, bool ended, const TraceQuery *query, CsvLayout *layout);

// Whether csv_make_plan would learn from CSV_SAMPLE_BYTES of rows.
bool csv_wants_sample(Span text, const CsvLayout *layout, const TraceQuery *query);

bool csv_make_plan(Span text, const CsvLayout *layout, const TraceQuery *query, bool split,
                   Plan *plan, Error *error);

#endif
