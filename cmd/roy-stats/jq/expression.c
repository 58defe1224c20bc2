#include "expression.h"

#include "needs.h"
#include "short_names.h"
#include "shortcut.h"

#include "core/number.h"

#include <jq.h>
#include <math.h>

struct Expression {
  const char *program;
  Shortcut shortcut;
  Needs needs;
  jv *keys; // of the needs
  bool mentions[SHORT_NAME_COUNT];
  jq_state *jq;
  Buffer text;
};

static jv string_of(Span text) { return jv_string_sized(text.text, (int)text.length); }

static Span text_of(jv string) {
  return (Span){jv_string_value(string), (size_t)jv_string_length_bytes(jv_copy(string))};
}

static jv whole_value(const Json *value) {
  if (value->type == JSON_STRING)
    return string_of(value->text);
  if (value->type == JSON_NUMBER) {
    double number = NAN;
    json_number(value, &number);
    return jv_number(number);
  }
  if (value->type == JSON_ARRAY) {
    jv array = jv_array_sized((int)value->count);
    JSON_EACH(element, value)
      array = jv_array_append(array, whole_value(element));
    return array;
  }
  if (value->type == JSON_OBJECT) {
    jv object = jv_object();
    JSON_EACH(member, value)
      object = jv_object_set(object, string_of(member->key), whole_value(member));
    return object;
  }
  return value->type == JSON_NULL ? jv_null() : jv_bool(value->type == JSON_TRUE);
}

static jv needed_value(const Expression *expression, size_t node, const Json *value,
                       const RecordParts *parts) {
  const Need *const needs = expression->needs.nodes.items;
  if (needs[node].whole || value->type != JSON_OBJECT)
    return whole_value(value);
  jv object = jv_object();
  for (size_t child = needs[node].child; child; child = needs[child].sibling) {
    const Json *const member = member_of(value, parts, needs[child].key);
    if (member)
      object = jv_object_set(object, jv_copy(expression->keys[child]),
                             needed_value(expression, child, member, NULL));
  }
  return object;
}

static jv input_of(const Expression *expression, const Json *record, const RecordParts *parts) {
  jv input = needed_value(expression, 0, record, parts);
  for (size_t i = 0; i < SHORT_NAME_COUNT; i++) {
    if (!expression->needs.nodes.items[0].whole || !expression->mentions[i])
      continue;
    const Json *const member = member_of(record, parts, span_of(SHORT_NAMES[i]));
    if (member)
      input = jv_object_set(input, jv_string(SHORT_NAMES[i]), whole_value(member));
  }
  return input;
}

static void keep_first_complaint(void *context, jv message) {
  Buffer *const complaint = context;
  if (complaint->length == 0 && jv_get_kind(message) == JV_KIND_STRING) {
    Span text = text_of(message);
    const char *const place = strstr(text.text, " at <top-level>");
    if (place)
      text.length = (size_t)(place - text.text);
    const size_t preamble = span_starts_with(text, "jq: error: ") ? strlen("jq: error: ") : 0;
    text = (Span){text.text + preamble, text.length - preamble};
    buffer_add(complaint, span_cut(&text, '\n'));
  }
  jv_free(message);
}

// jq 1.6 calls through a null pointer when a program uses `input` and there is no such callback.
static jv no_more_input(jq_state *jq, void *context) {
  (void)jq;
  (void)context;
  return jv_invalid();
}

static bool compile(Expression *expression) {
  expression->jq = jq_init();
  if (!expression->jq)
    return false;
  jq_set_error_cb(expression->jq, keep_first_complaint, &expression->text);
  jq_set_input_cb(expression->jq, no_more_input, NULL);
  jq_set_attr(expression->jq, jv_string("JQ_ORIGIN"), jv_string("."));
  jq_set_attr(expression->jq, jv_string("PROGRAM_ORIGIN"), jv_string("."));
  jq_set_attr(expression->jq, jv_string("JQ_LIBRARY_PATH"), jv_array());
  return jq_compile(expression->jq, expression->program);
}

Expression *expression_new(const char *program, Error *error) {
  Expression *const expression = allocate(1, sizeof *expression);
  *expression = (Expression){
      .program = program, .shortcut = shortcut_of(program), .needs = needs_of(program)};
  expression->keys = allocate(expression->needs.nodes.count, sizeof(jv));
  for (size_t i = 0; i < expression->needs.nodes.count; i++)
    expression->keys[i] = string_of(expression->needs.nodes.items[i].key);
  for (size_t i = 0; i < SHORT_NAME_COUNT; i++)
    expression->mentions[i] = program_mentions(program, SHORT_NAMES[i]);
  // Compiling takes jq 1.6 some 20 ms, which a shortcut seldom needs.
  if (expression->shortcut.root || compile(expression))
    return expression;
  error_set(error, "\"%s\": %s", program, buffer_string(&expression->text));
  expression_free(expression);
  return NULL;
}

void expression_free(Expression *expression) {
  if (!expression)
    return;
  if (expression->jq)
    jq_teardown(&expression->jq);
  for (size_t i = 0; i < expression->needs.nodes.count; i++)
    jv_free(expression->keys[i]);
  shortcut_free(&expression->shortcut);
  free(expression->keys);
  free(expression->needs.nodes.items);
  buffer_free(&expression->text);
  free(expression);
}

static JsonType type_of(jv value) {
  static const JsonType types[] = {
      [JV_KIND_INVALID] = JSON_NULL, [JV_KIND_NULL] = JSON_NULL,     [JV_KIND_FALSE] = JSON_FALSE,
      [JV_KIND_TRUE] = JSON_TRUE,    [JV_KIND_NUMBER] = JSON_NUMBER, [JV_KIND_STRING] = JSON_STRING,
      [JV_KIND_ARRAY] = JSON_ARRAY,  [JV_KIND_OBJECT] = JSON_OBJECT};
  return types[jv_get_kind(value)];
}

// Consumes the output.
static Json kept(Expression *expression, jv output) {
  const JsonType type = type_of(output);
  Buffer *const text = &expression->text;
  text->length = 0;
  if (type == JSON_ARRAY || type == JSON_OBJECT)
    output = jv_dump_string(output, JV_PRINT_SORTED);
  if (type == JSON_NUMBER)
    buffer_add_number(text, jv_number_value(output));
  else if (jv_get_kind(output) == JV_KIND_STRING)
    buffer_add(text, text_of(output));
  else
    buffer_add_text(text, type == JSON_NULL ? "null" : type == JSON_TRUE ? "true" : "false");
  jv_free(output);
  return (Json){.type = type, .text = buffer_span(text), .size = 1};
}

Yield expression_run(Expression *expression, const Parsed *result, Json *value) {
  if (shortcut_run(&expression->shortcut, result, value))
    return YIELD_VALUE;
  if (!expression->jq && !compile(expression)) {
    *value = (Json){.type = JSON_STRING, .text = buffer_span(&expression->text), .size = 1};
    return YIELD_RAISED;
  }
  jq_start(expression->jq, input_of(expression, result->record, &result->parts), 0);
  jv output = jq_next(expression->jq);
  if (jv_is_valid(output)) {
    *value = kept(expression, output);
    output = jq_next(expression->jq);
  } else {
    *value = kept(expression, jv_null());
  }
  if (jv_is_valid(output)) {
    jv_free(output);
    *value = kept(expression, jv_string("it gives more than one value"));
    return YIELD_SEVERAL;
  }
  if (!jv_invalid_has_msg(jv_copy(output))) {
    jv_free(output);
    return YIELD_VALUE;
  }
  *value = kept(expression, jv_invalid_get_msg(output));
  return YIELD_RAISED;
}

static void want_needed(const Need *needs, size_t node, const Json *value, const RecordParts *parts,
                        JsonList *wanted) {
  if (needs[node].whole || !json_is(value, JSON_OBJECT)) {
    PUSH(*wanted, value);
    return;
  }
  for (size_t child = needs[node].child; child; child = needs[child].sibling)
    want_needed(needs, child, member_of(value, parts, needs[child].key), NULL, wanted);
}

void expression_want(const Expression *expression, const Parsed *result, JsonList *wanted) {
  want_needed(expression->needs.nodes.items, 0, result->record, &result->parts, wanted);
}
