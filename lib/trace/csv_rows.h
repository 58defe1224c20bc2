// Turns blocks of CSV lines into rows. Each thread has a CsvRows, which starts as {0}.
#ifndef ROY_TRACE_CSV_ROWS_H
#define ROY_TRACE_CSV_ROWS_H

#include "trace/chunk.h"
#include "trace/csv_layout.h"
#include "trace/csv_record.h"

typedef struct {
  Splitter splitter;
  ARRAY(size_t) sources; // the places of the cells that the plan reads
  uint32_t *starts;      // where each cell of a line starts
  Span *cells;
} CsvRows;

// The block must lie in a Buffer. Returns its last record if that ends inside quotes; its lines are
// then not counted.
Span csv_rows_parse(CsvRows *rows, const CsvLayout *layout, Span block, Chunk *chunk);
void csv_rows_free(CsvRows *rows);

#endif
