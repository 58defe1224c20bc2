// Random tables, long enough for many blocks, are written out with the transcript they should give.
#include "check.h"
#include "core/json_write.h"
#include "core/random.h"
#include "trace/transcript.h"

enum { ROWS = 20000, ROWS_PER_TRACE = 7001 };

typedef struct {
  Random random;
  bool is_json;
  Buffer text, expected;
  uint64_t line;
} Writer;

static void random_text(Writer *writer, Buffer *text) {
  static const char *const parts[] = {"a", ",", "\"", "\n", "\u00e9", " ", "1,2,3\n", "\\", "word"};
  text->length = 0;
  buffer_add_char(text, 'x');
  const uint64_t count =
      random_below(&writer->random, 10000) ? random_below(&writer->random, 4) : 200000;
  for (uint64_t i = 0; i < count; i++)
    buffer_add_text(text, count > 4 ? "no\n" : parts[random_below(&writer->random, LENGTH(parts))]);
}

static void write_csv_text(Writer *writer, Span text) {
  if (text.length == 1) {
    buffer_add(&writer->text, text);
    return;
  }
  buffer_add_char(&writer->text, '"');
  for (size_t i = 0; i < text.length; i++) {
    writer->line += text.text[i] == '\n';
    if (text.text[i] == '"')
      buffer_add_char(&writer->text, '"');
    buffer_add_char(&writer->text, text.text[i]);
  }
  buffer_add_char(&writer->text, '"');
}

// An empty number or note is a gap.
static void write_row(Writer *writer, int row, const char *number, Span note) {
  Buffer *const text = &writer->text;
  if (writer->is_json) {
    buffer_printf(text, "{\"trace\":\"r%d\",\"t\":%d.5", row / ROWS_PER_TRACE, row);
    if (*number)
      put_raw(text, "x", span_of(number));
    if (note.length)
      put_string(text, "note", note);
    end_object(text);
  } else {
    buffer_printf(text, "r%d,%d.5,%s,", row / ROWS_PER_TRACE, row, number);
    write_csv_text(writer, note);
  }
  buffer_add_text(text, random_below(&writer->random, 9) ? "\n" : "\r\n");
  writer->line++;
}

static void write_table(Writer *writer) {
  Buffer note = {0};
  char number[64] = "";
  if (!writer->is_json)
    buffer_add_text(&writer->text, "trace,t,x,note\n");
  writer->line = writer->is_json ? 1 : 2;
  for (int row = 0; row < ROWS; row++) {
    const bool is_first = row % ROWS_PER_TRACE == 0;
    const bool has_number = is_first || random_below(&writer->random, 4);
    const bool has_note = is_first || note.length > 100 || random_below(&writer->random, 4);
    if (has_number)
      snprintf(number, sizeof number, row % 7 ? "%.*f" : "%.*e",
               (int)random_below(&writer->random, 19), random_normal(&writer->random) * 1000);
    if (has_note)
      random_text(writer, &note);
    if (is_first)
      buffer_printf(&writer->expected, "%sr%d{", row ? "}" : "", row / ROWS_PER_TRACE);
    buffer_printf(&writer->expected, "%s%d@%d.5:", is_first ? "" : " ", (int)writer->line, row);
    buffer_add_number(&writer->expected, strtod(number, NULL));
    buffer_printf(&writer->expected, ",<%s>", buffer_string(&note));
    write_row(writer, row, has_number ? number : "", has_note ? buffer_span(&note) : span_of(""));
  }
  buffer_add_char(&writer->expected, '}');
  buffer_free(&note);
}

static void check_tables(bool is_json) {
  for (uint64_t threads = 1; threads <= 3; threads++) {
    Writer writer = {random_stream(4, is_json, threads), is_json};
    write_table(&writer);
    TraceSettings settings = trace_settings();
    settings.threads = threads;
    settings.missing = MISSING_HOLD;
    const Column columns[] = {{span_of("x"), COLUMN_NUMBER}, {span_of("note"), COLUMN_TEXT}};
    const TraceQuery query = {&settings, columns, LENGTH(columns), .needs_time = true};
    Buffer out = {0};
    const char *got = transcript_of(buffer_span(&writer.text), &query, &out);
    const char *expected = buffer_string(&writer.expected);
    for (; *got && *got == *expected; got++)
      expected++;
    CHECKF(*got == *expected, "read %.100s in place of %.100s", got, expected);
    buffer_free(&out);
    buffer_free(&writer.text);
    buffer_free(&writer.expected);
  }
}

static void csv_reads_back_on_any_number_of_threads(void) { check_tables(false); }
static void ndjson_reads_back_on_any_number_of_threads(void) { check_tables(true); }

int main(void) {
  RUN(csv_reads_back_on_any_number_of_threads);
  RUN(ndjson_reads_back_on_any_number_of_threads);
  return checks_done();
}
