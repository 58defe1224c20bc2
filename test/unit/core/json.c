#include "core/json.h"
#include "check.h"
#include "core/json_write.h"
#include "core/random.h"

#include <jv.h>

static JsonParser *parser;
static Buffer source;
static Error error;

// The padding is filled with what would best complete a torn record.
static const Json *parse_span(Span text) {
  source.length = 0;
  buffer_add(&source, text);
  memset(source.text + source.length, '}', BUFFER_PADDING);
  return json_parse(parser, buffer_span(&source), &error);
}

static const Json *parse(const char *text) { return parse_span(span_of(text)); }

static bool rewrites_as(const char *text, const char *expected) {
  const Json *const value = parse(text);
  Buffer out = {0};
  put_json(&out, NULL, value);
  const bool same = value && span_is(buffer_span(&out), expected);
  buffer_free(&out);
  return same;
}

static void values_pass_through_with_every_digit(void) {
  CHECK(rewrites_as("{ \"a\" : [ 1 ,\n 2.50, { } , [ ] ] }\n", "{\"a\":[1,2.50,{},[]]}"));
  CHECK(rewrites_as("[18446744073709551615,123456789012345678901234567890,1e999]",
                    "[18446744073709551615,123456789012345678901234567890,1e999]"));
  CHECK(rewrites_as("[NaN, Infinity, -Infinity]", "[\"nan\",\"inf\",\"-inf\"]"));
  CHECK(rewrites_as("{\"\\u0061\\n\":\"\\u00e9\\u001b\\\"\"}", "{\"a\\n\":\"é\\u001b\\\"\"}"));
  CHECK(rewrites_as(" 12 ", "12") && rewrites_as("\"a\"", "\"a\"") && rewrites_as("null", "null"));
  CHECK(rewrites_as("\"a\\tb\"", "\"a\\tb\""));
}

static void malformed_text_is_refused(void) {
  static const char *const texts[] = {"",
                                      " ",
                                      "{",
                                      "}",
                                      "{\"a\":{\"b\":1}",
                                      "[[1]",
                                      "{\"a\":1}}",
                                      "{\"a\":1} {}",
                                      "1 2",
                                      "[1,]",
                                      "{\"a\":1,}",
                                      "{\"a\"}",
                                      "{\"a\":}",
                                      "{a:1}",
                                      "[01]",
                                      "[.5]",
                                      "[1.]",
                                      "[1e]",
                                      "[-]",
                                      "[+1]",
                                      "[tru]",
                                      "[nul]",
                                      "[truee]",
                                      "[1 2]",
                                      "[\"\\x\"]",
                                      "[\"a",
                                      "[\"\xff\"]",
                                      "[\"a\tb\"]",
                                      "[1}",
                                      "{\"a\":[1}}",
                                      "{\"a\":\"b\":1},\"c\":2}",
                                      "[,1]",
                                      "[nan]",
                                      "[1.5.2]",
                                      "{\"a\":1]"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    CHECKF(!parse(texts[i]), "accepted %s", texts[i]);
}

static void nesting_has_a_limit(void) {
  char text[2 * JSON_MAX_DEPTH + 2];
  memset(text, '[', JSON_MAX_DEPTH + 1);
  memset(text + JSON_MAX_DEPTH + 1, ']', JSON_MAX_DEPTH + 1);
  CHECK(parse_span((Span){text + 1, sizeof text - 2}));
  CHECK(!parse_span((Span){text, sizeof text}) && strstr(error.message, "nested"));
}

static void paths_find_members(void) {
  const Json *const root = parse("{\"a\":{\"b\":[1,2],\"c.d\":3,\"e\":\"inf\"}}");
  REQUIRE(root);
  double number = 0;
  CHECK(json_at(root, "a.b")->count == 2 && span_is(json_at(root, "a.b")->text, "[1,2]"));
  CHECK(json_number(json_at(root, "a.c.d"), &number) && number == 3);
  CHECK(json_number(json_at(root, "a.e"), &number) && isinf(number));
  CHECK(!json_at(root, "a.b.c") && !json_at(root, "b"));
}

// libjq is laxer about numbers, so only what it refuses is compared, and the values of the rest.
static void mutants_agree_with_libjq(void) {
  static const char record[] =
      "{\"a\":[1,-2.5e3,{\"b\":null}],\"c\":\"x\\ny\",\"d\":{},\"e\":true}";
  static const char alphabet[] = "{}[]\",:\\ 01.e-";
  Random random = random_stream(1, 0, 0);
  int accepted = 0;
  for (int round = 0; round < 50000; round++) {
    char text[sizeof record];
    memcpy(text, record, sizeof record);
    for (uint64_t edits = 1 + random_below(&random, 2); edits; edits--)
      text[random_below(&random, sizeof record - 1)] =
          alphabet[random_below(&random, sizeof alphabet - 1)];
    const Json *const ours = parse(text);
    if (!ours)
      continue;
    accepted++;
    Buffer out = {0};
    put_json(&out, NULL, ours);
    CHECKF(jv_equal(jv_parse(text), jv_parse(buffer_string(&out))), "misread %s", text);
    buffer_free(&out);
  }
  CHECK(accepted > 1000);
}

static void any_bytes_can_be_written_as_a_string(void) {
  Random random = random_stream(2, 0, 0);
  for (int round = 0; round < 20000; round++) {
    const uint64_t bytes = random_bits(&random);
    Buffer out = {0};
    put_string(&out, NULL, (Span){(const char *)&bytes, sizeof bytes});
    CHECK(json_is(parse_span(buffer_span(&out)), JSON_STRING));
    buffer_free(&out);
  }
}

int main(void) {
  parser = json_parser_new();
  RUN(values_pass_through_with_every_digit);
  RUN(malformed_text_is_refused);
  RUN(nesting_has_a_limit);
  RUN(paths_find_members);
  RUN(mutants_agree_with_libjq);
  RUN(any_bytes_can_be_written_as_a_string);
  json_parser_free(parser);
  buffer_free(&source);
  return checks_done();
}
