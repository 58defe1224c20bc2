// The line reader and the JSON parser: what is read can be written, and reads back the same.
#include "campaign/result.h"
#include "core/json_write.h"
#include "core/lines.h"
#include "fuzz.h"

static void check_round_trip(JsonParser *parser, const Json *record) {
  Buffer once = {0};
  Buffer twice = {0};
  Error error;
  record_parts(record);
  put_json(&once, NULL, record);
  put_json(&twice, NULL, json_parse(parser, buffer_span(&once), &error));
  if (!span_equal(buffer_span(&once), buffer_span(&twice)))
    abort();
  buffer_free(&once);
  buffer_free(&twice);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Error error;
  Lines *const lines = lines_open_records(fuzz_file(data, size), &error);
  JsonParser *const parser = json_parser_new();
  Span line;
  while (lines_next(lines, &line, &error) == READ_OK) {
    const Json *const record = json_parse(parser, line, &error);
    if (record)
      check_round_trip(parser, record);
  }
  json_parser_free(parser);
  lines_close(lines);
  return 0;
}
