// Reads the rows of a CSV or NDJSON input whose layout is known, on several threads.
#ifndef ROY_TRACE_TABLE_H
#define ROY_TRACE_TABLE_H

#include "trace/csv_layout.h"
#include "trace/router.h"

enum { TABLE_MAX_THREADS = 4, TABLE_MAX_QUOTED_BYTES = 4 << 20 };

// `head` is the text after the header that has been read already, and lies in a Buffer. `lines`
// brings the rest, unless it is NULL. `layout` is NULL for NDJSON. Faults go to the router.
bool table_read(Span head, Lines *lines, const CsvLayout *layout, size_t threads, Router *router,
                Error *error);

#endif
