// The first byte chooses the query and the settings; the rest is a CSV or NDJSON file.
#include "fuzz.h"
#include "trace/transcript.h"

// A result could name any file on the machine as its trace.
static bool pass_over(void *context, const Json *record, const char *file, uint64_t line,
                      Error *error) {
  (void)context, (void)record, (void)file, (void)line, (void)error;
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!size)
    return 0;
  const uint8_t choice = data[0];
  TraceSettings settings = trace_settings();
  settings.missing = (choice & 3) - 1;
  settings.decimal = choice & 4 ? DECIMAL_COMMA : DECIMAL_UNKNOWN;
  const Column columns[] = {{span_of("x"), COLUMN_NUMBER},
                            {span_of("t"), COLUMN_ANY},
                            {span_of("x"), COLUMN_BOOLEAN},
                            {span_of("z"), COLUMN_TEXT}};
  const TraceQuery query = {&settings,
                            columns,
                            choice & 8 ? LENGTH(columns) : 1,
                            .needs_time = choice & 16,
                            .needs_position = choice & 32,
                            .all_columns = choice & 64,
                            .live = choice & 128};
  Buffer out = {0};
  TraceSink sink = transcript_sink(&out);
  sink.result = pass_over;
  Error error = {0};
  trace_read_file(fuzz_file(data + 1, size - 1), &query, &sink, &error);
  buffer_free(&out);
  return 0;
}
