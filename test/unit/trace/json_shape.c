#include "trace/json_shape.h"
#include "check.h"
#include "core/random.h"

static const char LINE[] = "{\"a\": -10.25, \"a rather long "
                           "key\":[1e5,null,{\"c\":\"x\\n\u00e9\"}],\"d\":true,\"e\":\"text\","
                           "\"f\":12345678901234567.5}\n";
static const char *const KEYS[] = {"a", "d", "e", "f"};

static void check_against_parser(JsonParser *parser, Span line, const Span *cells) {
  Error error;
  const Json *const row = json_parse(parser, line, &error);
  CHECKF(row, "matched %.*s", SPAN_ARGS(line));
  for (size_t i = 0; row && i < LENGTH(KEYS); i++)
    CHECKF(span_equal(json_get(row, KEYS[i])->text, cells[i]), "%s of %.*s", KEYS[i],
           SPAN_ARGS(line));
}

static void whatever_matches_is_json_with_those_values(void) {
  static const char bytes[] = "0019.eE+-\"\\, n\t\xc3\xa9\x80}";
  JsonParser *const parser = json_parser_new();
  Buffer line = {0};
  buffer_add_text(&line, LINE);
  Error error;
  const Json *const row = json_parse(parser, buffer_span(&line), &error);
  const Json *wanted[LENGTH(KEYS)];
  for (size_t i = 0; i < LENGTH(KEYS); i++)
    wanted[i] = json_get(row, KEYS[i]);
  JsonShape shape = {0};
  json_shape_learn(&shape, buffer_span(&line), row, wanted, LENGTH(KEYS));

  Random random = random_stream(5, 0, 0);
  int matched = 0;
  for (int round = 0; round < 100000; round++) {
    memcpy(line.text, LINE, line.length);
    for (int change = 0; change <= round % 3; change++)
      line.text[random_below(&random, line.length - 1)] =
          bytes[random_below(&random, sizeof bytes)];
    Span cells[LENGTH(KEYS)];
    const size_t length = json_shape_match(&shape, buffer_span(&line), cells);
    matched += length > 0;
    if (length)
      check_against_parser(parser, (Span){line.text, length}, cells);
  }
  CHECK(matched > 1000);
  json_shape_free(&shape);
  buffer_free(&line);
  json_parser_free(parser);
}

int main(void) {
  RUN(whatever_matches_is_json_with_those_values);
  return checks_done();
}
