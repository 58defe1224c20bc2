#include "core/json.h"

#include "core/binding.h"
#include "core/number.h"
#include "core/text.h"

struct JsonParser {
  Simdjson *simdjson;
  JsonValues values;
  size_t error_offset;
};

JsonParser *json_parser_new(void) {
  JsonParser *const parser = allocate(1, sizeof *parser);
  parser->simdjson = simdjson_new();
  return parser;
}

void json_parser_free(JsonParser *parser) {
  if (!parser)
    return;
  simdjson_free(parser->simdjson);
  free(parser->values.items);
  free(parser);
}

// simdjson finds these faults in a first pass, which keeps no position.
static size_t first_bad_byte(Span source) {
  bool in_string = false;
  size_t at = 0;
  while (at < source.length) {
    const size_t length = utf8_length((Span){source.text + at, source.length - at});
    if (length == 0 || (in_string && (unsigned char)source.text[at] < ' '))
      return at;
    in_string ^= source.text[at] == '"';
    const bool escapes_next = in_string && source.text[at] == '\\' && at + 1 < source.length &&
                              (source.text[at + 1] == '"' || source.text[at + 1] == '\\');
    at += length + escapes_next;
  }
  return source.length;
}

static void explain_unexpected(Span rest, Error *error) {
  const bool at_comma = span_starts_with(rest, ",");
  const Span next = span_trim((Span){rest.text + at_comma, rest.length - at_comma});
  const Span near = {rest.text, rest.length < 24 ? rest.length : 24};
  if (span_starts_with(next, "//") || span_starts_with(next, "/*") || span_starts_with(next, "#"))
    error_set(error, "comments are not allowed");
  else if (at_comma && (span_starts_with(next, "}") || span_starts_with(next, "]")))
    error_set(error, "a comma comes before a closing bracket");
  else
    error_set(error, "unexpected text at \"%.*s\"", SPAN_ARGS(near));
}

static void explain(Syntax syntax, Span source, size_t *offset, Error *error) {
  switch (syntax) {
  case SYNTAX_EMPTY:
    error_set(error, "it is empty");
    break;
  case SYNTAX_NOT_UTF8:
    *offset = first_bad_byte(source);
    error_set(error, "the text is not UTF-8");
    break;
  case SYNTAX_OPEN_STRING:
    *offset = first_bad_byte(source);
    error_set(error, "a string is not closed, or holds a raw control character");
    break;
  case SYNTAX_BAD_ESCAPE:
    error_set(error, "a string has a bad escape (write a backslash as \\\\)");
    break;
  case SYNTAX_UNCLOSED:
    *offset = (size_t)(span_trim(source).text - source.text) + span_trim(source).length;
    error_set(error, "it is cut short, or text follows its last bracket");
    break;
  case SYNTAX_TOO_DEEP:
    error_set(error, "it is nested more than %d deep", JSON_MAX_DEPTH);
    break;
  case SYNTAX_TOO_LARGE:
    error_set(error, "it is too large");
    break;
  default:
    explain_unexpected((Span){source.text + *offset, source.length - *offset}, error);
  }
  error_prefix(error, "not valid JSON: ");
}

const Json *json_parse(JsonParser *parser, Span source, Error *error) {
  const Syntax syntax = source.length ? simdjson_parse(parser->simdjson, source, &parser->values,
                                                       &parser->error_offset)
                                      : SYNTAX_EMPTY;
  if (syntax == SYNTAX_OK)
    return parser->values.items;
  if (parser->error_offset > source.length)
    parser->error_offset = source.length;
  explain(syntax, source, &parser->error_offset, error);
  return NULL;
}

size_t json_error_offset(const JsonParser *parser) { return parser->error_offset; }

const Json *json_at(const Json *object, const char *path) {
  for (Span rest = span_of(path); rest.length && object;) {
    const Json *const dotted = json_find(object, rest);
    if (dotted)
      return dotted;
    object = json_find(object, span_cut(&rest, '.'));
  }
  return object;
}

bool json_number(const Json *value, double *number) {
  const Span text = json_string(value);
  const bool spelt = span_is(text, "inf") || span_is(text, "-inf") || span_is(text, "nan");
  return value && (value->type == JSON_NUMBER || spelt) && number_parse(value->text, number);
}

bool json_integer(const Json *value, int64_t *integer) {
  return json_is(value, JSON_NUMBER) && integer_parse(value->text, integer);
}

bool json_unsigned(const Json *value, uint64_t *integer) {
  return json_is(value, JSON_NUMBER) && unsigned_parse(value->text, integer);
}

const char *json_type_name(const Json *value) {
  static const char *const names[] = {
      [JSON_NULL] = "null",       [JSON_FALSE] = "false",     [JSON_TRUE] = "true",
      [JSON_NUMBER] = "a number", [JSON_STRING] = "a string", [JSON_ARRAY] = "an array",
      [JSON_OBJECT] = "an object"};
  return value ? names[value->type] : "nothing";
}
