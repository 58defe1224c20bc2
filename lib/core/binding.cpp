#include <charconv>
#include <simdjson.h>

extern "C" {
#include "core/binding.h"
#include "core/json_token.h"
}

namespace ondemand = simdjson::ondemand;

struct Simdjson {
  ondemand::parser parser;
};

namespace {

Span to_span(std::string_view view) { return {view.data(), view.size()}; }

Syntax to_syntax(simdjson::error_code code) {
  switch (code) {
  case simdjson::EMPTY:
    return SYNTAX_EMPTY;
  case simdjson::UTF8_ERROR:
    return SYNTAX_NOT_UTF8;
  case simdjson::UNCLOSED_STRING:
  case simdjson::UNESCAPED_CHARS:
    return SYNTAX_OPEN_STRING;
  case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
    return SYNTAX_UNCLOSED;
  case simdjson::CAPACITY:
  case simdjson::MEMALLOC:
    return SYNTAX_TOO_LARGE;
  default:
    return SYNTAX_UNEXPECTED;
  }
}

// Copies simdjson's on-demand view into the flat array that C reads.
struct Flattener {
  JsonValues values;
  const char *start, *end;
  const char *next; // the first token that has not been copied
  bool has_escapes;

  [[gnu::always_inline]] Json &add(Span key, Span text, JsonType type) {
    if (values.count == values.capacity)
      values.items =
          static_cast<Json *>(grow(values.items, &values.capacity, values.count + 1, sizeof(Json)));
    Json &value = values.items[values.count++];
    value = {key, text, 1, 0, static_cast<uint32_t>(next - start), type};
    return value;
  }

  template <typename Source>
  [[gnu::always_inline]] Syntax scalar(Source &source, Span key, Span token) {
    const char *const after = token.text + token.length;
    while (token.length && static_cast<unsigned char>(token.text[token.length - 1]) <= ' ' &&
           is_space(token.text[token.length - 1]))
      token.length--;
    JsonType type = JSON_STRING;
    if (token.text[0] != '"') {
      if (token.length == 0 || !token_classify(token, &type))
        return SYNTAX_UNEXPECTED;
    } else if (has_escapes) {
      std::string_view decoded;
      if (source.get_string().get(decoded))
        return SYNTAX_BAD_ESCAPE;
      token = to_span(decoded);
    } else {
      if (source.get_raw_json_string().error())
        return SYNTAX_UNEXPECTED;
      token = {token.text + 1, token.length - 2};
    }
    add(key, token, type);
    next = after;
    return SYNTAX_OK;
  }

  template <typename Source>
  [[gnu::always_inline]] Syntax any(Source &source, Span key, Span token, unsigned depth) {
    next = token.text;
    if (token.text[0] != '{' && token.text[0] != '[')
      return scalar(source, key, token);
    if (depth == JSON_MAX_DEPTH)
      return SYNTAX_TOO_DEEP;
    const size_t index = values.count;
    add(key, token, token.text[0] == '{' ? JSON_OBJECT : JSON_ARRAY);
    next = token.text + token.length;
    const Syntax syntax = token.text[0] == '{' ? members(source.get_object(), index, depth + 1)
                                               : elements(source.get_array(), index, depth + 1);
    if (syntax != SYNTAX_OK)
      return syntax;
    values.items[index].text.length = static_cast<size_t>(++next - token.text);
    values.items[index].size = static_cast<uint32_t>(values.count - index);
    while (next < end && is_space(*next))
      next++;
    return SYNTAX_OK;
  }

  [[gnu::always_inline]] Syntax child(ondemand::value &value, Span key, size_t parent,
                                      unsigned depth) {
    const Syntax syntax = any(value, key, to_span(value.raw_json_token()), depth);
    values.items[parent].count++;
    return syntax == SYNTAX_OK && next >= end ? SYNTAX_UNCLOSED : syntax;
  }

  Syntax elements(simdjson::simdjson_result<ondemand::array> array, size_t index, unsigned depth) {
    if (array.error())
      return to_syntax(array.error());
    for (auto element : array.value_unsafe()) {
      if (element.error())
        return SYNTAX_UNEXPECTED;
      if (const Syntax syntax = child(element.value_unsafe(), {"", 0}, index, depth))
        return syntax;
    }
    return SYNTAX_OK;
  }

  Syntax members(simdjson::simdjson_result<ondemand::object> object, size_t index, unsigned depth) {
    if (object.error())
      return to_syntax(object.error());
    for (auto member : object.value_unsafe()) {
      if (member.error())
        return SYNTAX_UNEXPECTED;
      ondemand::field &field = member.value_unsafe();
      std::string_view key;
      if (!has_escapes)
        key = plain_key(field);
      else if (field.unescaped_key().get(key))
        return SYNTAX_BAD_ESCAPE;
      if (const Syntax syntax = child(field.value(), to_span(key), index, depth))
        return syntax;
    }
    return SYNTAX_OK;
  }

  // Only a colon and spaces lie between a key's closing quote and its value.
  [[gnu::always_inline]] static std::string_view plain_key(ondemand::field &field) {
    const char *const first = field.key().raw();
    const char *quote = field.value().raw_json_token().data() - 2;
    while (*quote != '"')
      quote--;
    return {first, static_cast<size_t>(quote - first)};
  }

  static bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
};

template <typename Number> Conversion convert(Span text, Number *value) {
  const auto [end, fault] = std::from_chars(text.text, text.text + text.length, *value);
  if (fault == std::errc::invalid_argument || end != text.text + text.length)
    return NOT_A_NUMBER;
  return fault == std::errc() ? CONVERTED : OUT_OF_RANGE;
}

template <typename Number> size_t print(Number value, char *text) {
  return static_cast<size_t>(std::to_chars(text, text + NUMBER_CHARS, value).ptr - text);
}

} // namespace

Simdjson *simdjson_new() { return new Simdjson; }
void simdjson_free(Simdjson *parser) { delete parser; }

Syntax simdjson_parse(Simdjson *parser, Span source, JsonValues *values, size_t *offset) {
  *offset = 0;
  ondemand::document document;
  std::string_view token;
  const size_t padded = source.length + simdjson::SIMDJSON_PADDING;
  if (const auto fault = parser->parser.iterate(source.text, source.length, padded).get(document))
    return to_syntax(fault);
  if (document.raw_json_token().get(token))
    return SYNTAX_UNEXPECTED;

  values->count = 0;
  Flattener flat = {*values, source.text, source.text + source.length, source.text,
                    memchr(source.text, '\\', source.length) != nullptr};
  const Syntax syntax = flat.any(document, {"", 0}, to_span(token), 0);
  *values = flat.values;
  *offset = static_cast<size_t>(flat.next - flat.start);
  return syntax == SYNTAX_OK && flat.next != flat.end ? SYNTAX_UNEXPECTED : syntax;
}

Conversion chars_to_double(Span text, double *value) { return convert(text, value); }
Conversion chars_to_unsigned(Span text, uint64_t *value) { return convert(text, value); }
size_t double_to_chars(double value, char text[NUMBER_CHARS]) { return print(value, text); }
size_t unsigned_to_chars(uint64_t value, char text[NUMBER_CHARS]) { return print(value, text); }
