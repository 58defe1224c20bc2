// The oracle is libjq itself, run on its own parse of the whole line.
#include "roy-stats/jq/expression.h"
#include "check.h"
#include "roy-stats/jq/needs.h"

#include <jq.h>

static const char *const LINES[] = {
    "{\"a\":{\"x\":1,\"y\":\"ice\",\"z\":[1,2,{\"x\":3}],\"end\":2},\"b\":2.5,\"c\":\"x\"}",
    "{\"a\":{\"x\":-4e1,\"y\":\"d\\u00e9\",\"z\":[]},\"b\":true,\"c\":\"y\"}",
    "{\"a\":{\"x\":\"1\",\"y\":3},\"b\":null}",
    "{\"a\":7,\"b\":0}",
    "{\"a\":null,\"b\":3}",
};

static const char *const PROGRAMS[] = {
    ".a.x",
    ".a",
    ".a.x.deeper",
    ".a.x >= 1",
    ".a.x<-3.5e0 or .b != 2.5 and .a.y == \"ice\"",
    ".b > 1 and .a.x == 1 or .b <= 0",
    ".a.y < \"e\"",
    ".a.x > 1-2",
    ".a.x / -7 | floor",
    ".b*2.5|floor",
    ".a.y * 2 | floor",
    ".a.z[2].x + .b",
    ".a[.c]",
    "(.a.z | length) + .b",
    "[.a.z[]? | numbers] | add",
    "if .a.z | length > 0 then .b | tostring else .c end",
    "(.a | if .end then .x else keys end), empty",
    "(.a | {if: .x}.if) // .b",
    "(.a.x as $x | .b) == .b",
    "\"\\(.b)|)\" + (.c // \"|\")",
    "(.b | . + 1) == (.a.x? // 0)",
    ".b |= 1 | .c",
    ".b = 1 | keys",
    "[..] | length",
    ".a.\"y\", .[\"b\"]",
    "has(\"c\") # | .a",
    "select(.b == 3) | .b",
};

static Yield oracle(jq_state *jq, const char *line, jv *value) {
  jq_start(jq, jv_parse(line), 0);
  *value = jv_null();
  for (int outputs = 0;; outputs++) {
    const jv output = jq_next(jq);
    if (!jv_is_valid(output))
      return jv_invalid_has_msg(output) ? YIELD_RAISED : YIELD_VALUE;
    jv_free(*value);
    *value = output;
    if (outputs)
      return YIELD_SEVERAL;
  }
}

static jv value_of(Json value) {
  const int length = (int)value.text.length;
  return value.type == JSON_STRING ? jv_string_sized(value.text.text, length)
                                   : jv_parse_sized(value.text.text, length);
}

static void check_line(const char *program, Expression *expression, jq_state *jq,
                       const char *line) {
  Error error;
  Buffer text = {0};
  buffer_add_text(&text, line);
  JsonParser *const parser = json_parser_new();
  const Parsed parsed = {json_parse(parser, buffer_span(&text), &error)};
  jv expected;
  Json actual;
  const Yield yield = oracle(jq, line, &expected);
  const bool agrees = expression_run(expression, &parsed, &actual) == yield &&
                      (yield != YIELD_VALUE || jv_equal(jv_copy(expected), value_of(actual)));
  CHECKF(agrees, "%s on %s gives %.*s", program, line, SPAN_ARGS(actual.text));
  jv_free(expected);
  json_parser_free(parser);
  buffer_free(&text);
}

static void shortcuts_and_pruning_change_no_answer(void) {
  for (size_t i = 0; i < LENGTH(PROGRAMS); i++) {
    Error error;
    Expression *const expression = expression_new(PROGRAMS[i], &error);
    jq_state *jq = jq_init();
    REQUIRE(expression && jq_compile(jq, PROGRAMS[i]));
    for (size_t line = 0; line < LENGTH(LINES); line++)
      check_line(PROGRAMS[i], expression, jq, LINES[line]);
    jq_teardown(&jq);
    expression_free(expression);
  }
}

static void only_the_paths_before_a_pipe_are_needed(void) {
  const Needs needs = needs_of("(.a.x | floor | . * 2) + .a.y | select(.b)");
  CHECK(needs.nodes.count == 4 && !needs.nodes.items[0].whole && !needs.nodes.items[1].whole);
  free(needs.nodes.items);
}

int main(void) {
  RUN(shortcuts_and_pruning_change_no_answer);
  RUN(only_the_paths_before_a_pipe_are_needed);
  return checks_done();
}
