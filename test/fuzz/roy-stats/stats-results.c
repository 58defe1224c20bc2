// All of roy-stats. Each line of the input fills the holes of a result, unless it is an object, so
// that the fuzzer reaches the statistics as well as the reader.
#include "../fuzz.h"
#include "core/records.h"
#include "roy-stats/reading.h"
#include "roy-stats/report.h"

static void add_result(Buffer *text, Span line) {
  static const char *const values[] = {"true", "false", "null",  "0",
                                       "1",    "-2.5",  "1e308", "1e-320"};
  static const char pattern[] =
      "{\"campaign\":1,\"of\":#,\"version\":\"v\",\"input\":{\"sample\":{\"x\":@,\"y\":#,\"s\":\"@"
      "\"}},"
      "\"status\":{\"Complete\":{\"output\":{\"preds\":{\"ok\":?},\"aux\":{\"t\":#}}}}}\n";
  size_t used = 0;
  for (const char *at = pattern; *at; at++) {
    const unsigned byte = used < line.length ? (unsigned char)line.text[used] : 0;
    if (*at == '@')
      buffer_printf(text, "%u", byte);
    else if (*at == '#' || *at == '?')
      buffer_add_text(text, values[*at == '#' ? 2 + byte % 6 : byte % 3]);
    else
      buffer_add_char(text, *at);
    used += *at == '@' || *at == '#' || *at == '?';
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer text = {0};
  for (Span rest = {(const char *)data, size}; rest.length;) {
    const Span line = span_cut(&rest, '\n');
    if (span_starts_with(line, "{"))
      buffer_printf(&text, "%.*s\n", SPAN_ARGS(line));
    else
      add_result(&text, line);
  }
  Settings settings = {.confidence = 0.9, .jobs = 1, .why = true, .format = FORMAT_TEXT};
  settings.width = size % 2 ? 0.5 : 0;
  PUSH(settings.operands, fuzz_file((const uint8_t *)buffer_span(&text).text, text.length));
  PUSH(settings.means, ".aux.t");
  Study study = {.settings = &settings};
  Verdicts verdicts = {0};
  Error error = {0};
  if (settings_resolve(&settings, &error) && read_results(&study, &error))
    report_study(&study, &verdicts, &error);
  study_free(&study);
  settings_free(&settings);
  free((void *)settings.operands.items);
  free((void *)settings.means.items);
  buffer_free(&text);
  return 0;
}
