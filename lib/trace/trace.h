// The trace reader. It takes CSV or NDJSON, reads only the columns that a query asks for, and hands
// them to a sink in batches, as soon as the input brings them. It keeps nothing between calls, so a
// sink may call it again, and so may several threads.
#ifndef ROY_TRACE_TRACE_H
#define ROY_TRACE_TRACE_H

#include "core/json.h"
#include "core/lines.h"
#include "trace/point.h"
#include "trace/settings.h"
#include "trace/time.h"

typedef enum {
  COLUMN_NUMBER,  // `numbers`, never NaN; true and false are 1 and 0, and dates are seconds
  COLUMN_BOOLEAN, // `numbers`, 0 or 1: true, false, yes, no, on, off in any case; or a number != 0
  COLUMN_TEXT,    // `texts`; a JSON number or boolean comes as it was written
  COLUMN_EITHER,  // both, and the number is NaN where the text is no number
  COLUMN_ANY      // optional: the same, but an empty cell or an absent column is no text, and NaN
} ColumnKind;

// A name may be asked for more than once, with different kinds.
typedef struct {
  Span name;
  ColumnKind kind;
} Column;

typedef struct {
  const TraceSettings *settings;
  const Column *columns;
  size_t column_count;
  bool needs_time;     // every row must have a time; without this, times are only checked for order
  bool needs_position; // fills Rows.axes
  bool all_columns;    // ignores `columns`, and gives all but time and "trace", as COLUMN_ANY
  bool live;           // --follow: never reads ahead to learn how a CSV file writes its numbers
} TraceQuery;

typedef struct {
  const double *numbers;
  const Span *texts;
} Values;

enum { MAX_BATCH_ROWS = 1024 };

// Consecutive rows of one trace, borrowed for the length of a call.
typedef struct {
  size_t count;          // from 1 to MAX_BATCH_ROWS
  const Values *columns; // in the query's order
  const Time *times;     // never decreasing, but for TIME_UNKNOWN
  const double *axes[AXES];
  const uint64_t *lines; // in the file; for rows in a JSON array, their places from 1
} Rows;

static inline Point rows_position(const Rows *rows, size_t row) {
  return (Point){{rows->axes[AXIS_X][row], rows->axes[AXIS_Y][row], rows->axes[AXIS_Z][row]}};
}

// Lasts from `begin` to `end`.
typedef struct {
  Span name;        // the rows' "trace", or else the file's name as it was given
  const char *file; // for messages
  const Column *columns;
  size_t column_count;
  Span time_name;       // empty if there is no such column
  TimeStyle time_style; // known from the first batch on
  uint64_t rows;        // those given before the current batch
  void *state;          // the sink's own
} Trace;

// Calls come one at a time, in input order, though not all on one thread. One that returns false
// stops the reading, with its error.
//
// Rows of different traces may alternate, so several traces can be open at once: keep what belongs
// to each in its `state`. Traces end in the order in which they began.
typedef struct {
  void *context;
  void (*begin)(void *context, Trace *trace);
  bool (*rows)(void *context, Trace *trace, const Rows *rows, Error *error);

  // Follows every `begin`. `fault` is NULL for a good trace, which has had at least one row;
  // otherwise it has the message, with file and line, and nobody has reported it yet.
  bool (*end)(void *context, Trace *trace, const Error *fault, Error *error);

  // Replaces `end` for the traces that are open when the reading stops early: frees their state.
  void (*abandon)(void *context, Trace *trace);

  // When the input's first record is a result, each record comes here instead, unchecked. Without
  // this function, the reader takes the traces in the completed results' aux.trace.
  bool (*result)(void *context, const Json *record, const char *file, uint64_t line, Error *error);

  // If set, tells by the input's first record whether other records go to `result` as well.
  bool (*claims)(const Json *first);

  // If set, comes for each open trace before the reader waits for more input.
  bool (*idle)(void *context, Trace *trace, Error *error);
} TraceSink;

// Reads a file, or "-". Bad input, even a file that cannot be opened, comes as a trace with a
// fault. False means that the sink failed, that the output's reader has gone, or that a stream of
// results could not be read.
bool trace_read_file(const char *path, const TraceQuery *query, const TraceSink *sink,
                     Error *error);

// Reads a result's aux.trace, which is an array of rows or the name of a file, as exactly one
// trace, whatever "trace" its rows have. Anything else, NULL too, is a trace with a fault. `place`
// names the trace in messages, such as "runs.ndjson:17".
bool trace_read_value(const Json *value, const char *place, const TraceQuery *query,
                      const TraceSink *sink, Error *error);

#endif
