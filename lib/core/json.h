// Reading JSON. Numbers stay text until asked for, so they pass through with every digit.
// Python's NaN, Infinity and -Infinity count as numbers. Every accessor takes NULL for "absent".
#ifndef ROY_CORE_JSON_H
#define ROY_CORE_JSON_H

#include "core/error.h"
#include "core/json_value.h"

// One for each thread.
typedef struct JsonParser JsonParser;

JsonParser *json_parser_new(void);
void json_parser_free(JsonParser *parser);

// `source` must lie in a Buffer, for its padding; lines from core/lines.h do. The values borrow
// from the source and the parser, and last until its next call.
const Json *json_parse(JsonParser *parser, Span source, Error *error);

// After a failure: how far into the source the fault lies.
size_t json_error_offset(const JsonParser *parser);

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is being declared
#define JSON_EACH(child, parent)                                                                   \
  for (const Json *child = (parent) + 1; child < (parent) + (parent)->size; child += child->size)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool json_is(const Json *value, JsonType type) {
  return value && value->type == type;
}

static inline bool json_is_boolean(const Json *value) {
  return json_is(value, JSON_TRUE) || json_is(value, JSON_FALSE);
}

static inline const Json *json_find(const Json *object, Span key) {
  if (object && object->type == JSON_OBJECT)
    JSON_EACH(member, object)
      if (span_equal(member->key, key))
        return member;
  return NULL;
}

static inline const Json *json_get(const Json *object, const char *key) {
  return json_find(object, span_of(key));
}

// Follows keys joined by dots, such as "input.sample.x".
const Json *json_at(const Json *object, const char *path);

// A string's text; empty for anything else.
static inline Span json_string(const Json *value) {
  return value && value->type == JSON_STRING ? value->text : span_of("");
}

// Also reads the strings "inf", "-inf" and "nan", as roy writes them.
bool json_number(const Json *value, double *number);
bool json_integer(const Json *value, int64_t *integer);
bool json_unsigned(const Json *value, uint64_t *integer);

// "a string", "an object", "null", "nothing": for messages.
const char *json_type_name(const Json *value);

#endif
