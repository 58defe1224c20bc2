#include "core/json_write.h"

#include "core/json.h"
#include "core/json_token.h"
#include "core/number.h"
#include "core/text.h"

#include <math.h>

static void separate(Buffer *out) {
  if (out->length == 0)
    return;
  const char last = out->text[out->length - 1];
  if (last != '{' && last != '[' && last != ':' && last != ',' && last != '\n')
    buffer_add_char(out, ',');
}

static void begin_value(Buffer *out, const char *key) {
  separate(out);
  if (!key)
    return;
  const size_t length = strlen(key);
  char *const room = buffer_room(out, length + 3);
  room[0] = '"';
  char *const after = mempcpy(room + 1, key, length);
  after[0] = '"';
  after[1] = ':';
  out->length += length + 3;
}

static bool is_plain(unsigned char c) { return c >= ' ' && c < 0x7f && c != '"' && c != '\\'; }

// Returns how many bytes of the text it used.
static size_t add_special(Buffer *out, Span text) {
  static const char special[] = "\"\\\n\r\t";
  static const char letters[] = "\"\\nrt";
  const unsigned char first = (unsigned char)text.text[0];
  const char *const found = first ? strchr(special, first) : NULL;
  const size_t length = utf8_length(text);
  if (found) {
    buffer_add_char(out, '\\');
    buffer_add_char(out, letters[found - special]);
  } else if (length == 0) {
    buffer_add_text(out, "\xef\xbf\xbd");
  } else if (utf8_is_control(text)) {
    buffer_printf(out, "\\u%04x", (unsigned char)text.text[length - 1]);
  } else {
    buffer_add(out, (Span){text.text, length});
  }
  return length ? length : 1;
}

static void add_quoted(Buffer *out, Span text) {
  buffer_add_char(out, '"');
  for (size_t at = 0; at < text.length;) {
    const size_t start = at;
    while (at < text.length && is_plain((unsigned char)text.text[at]))
      at++;
    buffer_add(out, (Span){text.text + start, at - start});
    if (at < text.length)
      at += add_special(out, (Span){text.text + at, text.length - at});
  }
  buffer_add_char(out, '"');
}

void put_key(Buffer *out, Span key) {
  separate(out);
  add_quoted(out, key);
  buffer_add_char(out, ':');
}

void put_raw(Buffer *out, const char *key, Span json) {
  begin_value(out, key);
  buffer_add(out, json);
}

void put_object(Buffer *out, const char *key) { put_raw(out, key, span_of("{")); }
void put_array(Buffer *out, const char *key) { put_raw(out, key, span_of("[")); }
void put_null(Buffer *out, const char *key) { put_raw(out, key, span_of("null")); }

void put_boolean(Buffer *out, const char *key, bool value) {
  put_raw(out, key, value ? span_of("true") : span_of("false"));
}

void put_integer(Buffer *out, const char *key, int64_t value) {
  begin_value(out, key);
  buffer_add_integer(out, value);
}

void put_unsigned(Buffer *out, const char *key, uint64_t value) {
  begin_value(out, key);
  buffer_add_unsigned(out, value);
}

void put_number(Buffer *out, const char *key, double value) {
  begin_value(out, key);
  if (!isfinite(value))
    buffer_add_char(out, '"');
  buffer_add_number(out, value);
  if (!isfinite(value))
    buffer_add_char(out, '"');
}

void put_string(Buffer *out, const char *key, Span text) {
  begin_value(out, key);
  add_quoted(out, text);
}

void put_text(Buffer *out, const char *key, const char *text) {
  put_string(out, key, span_of(text));
}

void put_json(Buffer *out, const char *key, const Json *value) {
  double number;
  if (!value) {
    put_null(out, key);
  } else if (value->type == JSON_STRING) {
    put_string(out, key, value->text);
  } else if (value->type == JSON_OBJECT) {
    put_object(out, key);
    JSON_EACH(member, value) {
      put_key(out, member->key);
      put_json(out, NULL, member);
    }
    end_object(out);
  } else if (value->type == JSON_ARRAY) {
    put_array(out, key);
    JSON_EACH(element, value)
      put_json(out, NULL, element);
    end_array(out);
  } else if (token_is_nonfinite(value->text) && number_parse(value->text, &number)) {
    put_number(out, key, number);
  } else {
    put_raw(out, key, value->text);
  }
}
