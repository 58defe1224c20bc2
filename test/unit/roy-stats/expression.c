// The oracle is libjq itself, run on its own parse of the whole line.
#include "roy-stats/jq/expression.h"
#include "check.h"
#include "core/random.h"
#include "roy-stats/jq/needs.h"
#include "roy-stats/jq/shortcut.h"

#include <jq.h>

static const char *const LINES[] = {
    "{\"a\":{\"x\":1,\"y\":\"ice\",\"z\":[1,2,{\"x\":3}],\"end\":2},\"b\":2.5,\"c\":\"x\"}",
    "{\"a\":{\"x\":-4e1,\"y\":\"d\\u00e9\",\"z\":[]},\"b\":true,\"c\":\"y\"}",
    "{\"a\":{\"x\":\"1\",\"y\":3},\"b\":null}",
    "{\"a\":{\"x\":0.7,\"y\":\"e\",\"z\":[3,-1.5,8]},\"b\":-2.5,\"c\":false}",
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

#define PICK(random, words) (words)[random_below(random, LENGTH(words))]

static void add_random_program(Buffer *out, Random *random, int depth) {
  static const char *const terms[] = {
      ".a.x", ".a.x", ".b",    ".b",      ".a.y",          ".c",   ".a.z[0]",     ".a.z[-1]",
      "2",    "0.5",  "-3",    "-.b",     ".a[\"x\"]",     "1e-1", "(.a.z|max)",  "(.a.z|add)",
      "null", "true", "\"e\"", ".a.z[7]", "(.a.z|length)", ".a",   "(.a.z | min)"};
  static const char *const signs[] = {"+",  "-",  "*",  "/", " + ", " - ",   " * ",  " / ", "<",
                                      "<=", "==", "!=", ">", ">=",  " and ", " or ", " // "};
  static const char *const filters[] = {"floor", "ceil",  "round", "fabs",  "sqrt", "exp",
                                        "log",   "log10", "not",   ". * .", ". > 1"};
  static const char *const forms[] = {"t",     "p#p", "p#p",
                                      "p#p",   "(p)", "(p | f)",
                                      "p | f", "t#t", "if p then p elif p then p else p end"};
  const char *const form = depth ? PICK(random, forms) : "t";
  for (const char *at = form; *at; at++) {
    const bool alone = *form != 'i';
    if (*at == 'p')
      add_random_program(out, random, depth - 1);
    else if (*at == '#')
      buffer_add_text(out, PICK(random, signs));
    else if (alone && (*at == 't' || *at == 'f'))
      buffer_add_text(out, *at == 't' ? PICK(random, terms) : PICK(random, filters));
    else
      buffer_add_char(out, *at);
  }
}

// libjq is slow to compile, so one program holds them all, each giving its outputs as an array.
static void random_shortcuts_agree_with_libjq(void) {
  enum { COUNT = 600 };
  Random random = random_stream(1, 0, 0);
  Buffer all = {0}, programs[COUNT] = {0}, line = {0};
  Shortcut shortcuts[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    add_random_program(&programs[i], &random, 1 + (int)(i % 3));
    shortcuts[i] = shortcut_of(buffer_string(&programs[i]));
    buffer_printf(&all, "%s[try (%s) catch []]", i ? "," : "",
                  shortcuts[i].root ? buffer_string(&programs[i]) : "0");
  }
  jq_state *jq = jq_init();
  REQUIRE(jq_compile(jq, buffer_string(&all)));
  JsonParser *const parser = json_parser_new();
  size_t answered = 0;
  for (size_t number = 0; number < LENGTH(LINES); number++) {
    Error error;
    line.length = 0;
    buffer_add_text(&line, LINES[number]);
    const Parsed parsed = {json_parse(parser, buffer_span(&line), &error)};
    jq_start(jq, jv_parse(LINES[number]), 0);
    for (size_t i = 0; i < COUNT; i++) {
      const jv expected = jq_next(jq);
      Json actual;
      if (shortcut_run(&shortcuts[i], &parsed, &actual)) {
        answered++;
        CHECKF(jv_equal(jv_copy(expected), JV_ARRAY(value_of(actual))), "%s on %s gives %.*s",
               buffer_string(&programs[i]), LINES[number], SPAN_ARGS(actual.text));
      }
      jv_free(expected);
    }
  }
  CHECK(answered > COUNT);
  for (size_t i = 0; i < COUNT; i++) {
    shortcut_free(&shortcuts[i]);
    buffer_free(&programs[i]);
  }
  jq_teardown(&jq);
  json_parser_free(parser);
  buffer_free(&all);
  buffer_free(&line);
}

static void only_the_paths_before_a_pipe_are_needed(void) {
  const Needs needs = needs_of("(.a.x | floor | . * 2) + .a.y | select(.b)");
  CHECK(needs.nodes.count == 4 && !needs.nodes.items[0].whole && !needs.nodes.items[1].whole);
  free(needs.nodes.items);
}

int main(void) {
  RUN(shortcuts_and_pruning_change_no_answer);
  RUN(random_shortcuts_agree_with_libjq);
  RUN(only_the_paths_before_a_pipe_are_needed);
  return checks_done();
}
