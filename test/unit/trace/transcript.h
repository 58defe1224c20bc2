// Reads a trace from memory and writes down all that the sink is told, trace after trace:
//
//   NAME{LINE@TIME:VALUE,VALUE LINE@TIME:VALUE,VALUE}NAME{!LINE: FAULT}
#ifndef ROY_TEST_TRANSCRIPT_H
#define ROY_TEST_TRANSCRIPT_H

#include "core/number.h"
#include "core/output.h"
#include "trace/trace.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void transcript_begin(void *context, Trace *trace) {
  (void)context;
  trace->state = allocate(1, sizeof(Buffer));
}

static inline void transcript_row(Buffer *out, const Trace *trace, const Rows *rows, size_t row) {
  buffer_add_unsigned(out, rows->lines[row]);
  if (rows->times[row] != TIME_UNKNOWN) {
    buffer_add_char(out, '@');
    time_add_text(out, rows->times[row], trace->time_style);
  }
  for (size_t i = 0; i < trace->column_count; i++) {
    buffer_add_char(out, i ? ',' : ':');
    if (rows->columns[i].numbers)
      buffer_add_number(out, rows->columns[i].numbers[row]);
    if (rows->columns[i].texts) {
      buffer_add_char(out, '<');
      buffer_add(out, rows->columns[i].texts[row]);
      buffer_add_char(out, '>');
    }
  }
}

static inline bool transcript_rows(void *context, Trace *trace, const Rows *rows, Error *error) {
  (void)context, (void)error;
  for (size_t row = 0; row < rows->count; row++) {
    if (trace->rows + row)
      buffer_add_char(trace->state, ' ');
    transcript_row(trace->state, trace, rows, row);
  }
  return true;
}

static inline void transcript_abandon(void *context, Trace *trace) {
  (void)context;
  buffer_free(trace->state);
  free(trace->state);
}

static inline bool transcript_end(void *context, Trace *trace, const Error *fault, Error *error) {
  (void)error;
  Buffer *const out = context;
  if (!span_is(trace->name, trace->file))
    buffer_add(out, trace->name);
  buffer_add_char(out, '{');
  if (fault)
    buffer_printf(out, "!%s", fault->message + strlen(trace->file) + 1);
  else
    buffer_add(out, buffer_span(trace->state));
  buffer_add_char(out, '}');
  transcript_abandon(context, trace);
  return true;
}

static inline TraceSink transcript_sink(Buffer *out) {
  out->length = 0;
  return (TraceSink){out, transcript_begin, transcript_rows, transcript_end, transcript_abandon};
}

static inline const char *transcript_of(Span text, const TraceQuery *query, Buffer *out) {
  const int descriptor = memfd_create("trace", 0);
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  const TraceSink sink = transcript_sink(out);
  Error error = {0};
  if (!write_all(descriptor, text, path, &error) || !trace_read_file(path, query, &sink, &error))
    buffer_add_text(out, "stopped");
  close(descriptor);
  return buffer_string(out);
}

#endif
