#include "core/text.h"

#include "core/json_write.h"
#include "core/number.h"
#include "core/output.h"

#include <stdlib.h>

// RFC 3629, section 4.
size_t utf8_length(Span text) {
  if (text.length == 0)
    return 0;
  const unsigned char *const bytes = (const unsigned char *)text.text;
  if (bytes[0] < 0x80)
    return 1;
  const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || text.length < length)
    return 0;
  for (size_t i = 1; i < length; i++)
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
  const unsigned lowest = bytes[0] == 0xe0 ? 0xa0 : bytes[0] == 0xf0 ? 0x90 : 0x80;
  const unsigned highest = bytes[0] == 0xed ? 0x9f : bytes[0] == 0xf4 ? 0x8f : 0xbf;
  return bytes[1] >= lowest && bytes[1] <= highest ? length : 0;
}

bool utf8_is_control(Span text) {
  const unsigned char *const bytes = (const unsigned char *)text.text;
  return text.length && (bytes[0] < ' ' || bytes[0] == 0x7f ||
                         (bytes[0] == 0xc2 && text.length > 1 && bytes[1] < 0xa0));
}

// U+FFFE and U+FFFF, which would make an SVG picture malformed.
static bool is_outside_xml(Span text) {
  return span_starts_with(text, "\xef\xbf\xbe") || span_starts_with(text, "\xef\xbf\xbf");
}

void text_add(Buffer *out, Span text) {
  while (text.length) {
    size_t length = utf8_length(text);
    if (length && !utf8_is_control(text) && !(length == 3 && is_outside_xml(text))) {
      buffer_add(out, (Span){text.text, length});
    } else {
      length = 1;
      if (text.text[0] == '\n')
        buffer_add_text(out, "\\n");
      else if (text.text[0] == '\t')
        buffer_add_text(out, "\\t");
      else
        buffer_printf(out, "\\x%02x", (unsigned char)text.text[0]);
    }
    text = (Span){text.text + length, text.length - length};
  }
}

void text_add_json(Buffer *out, const Json *value) {
  if (value && value->type == JSON_STRING) {
    text_add(out, value->text);
  } else if (value) {
    Buffer json = {0};
    put_json(&json, NULL, value);
    buffer_add(out, buffer_span(&json));
    buffer_free(&json);
  }
}

void text_add_count(Buffer *out, uint64_t count) {
  if (count < 1000) {
    buffer_add_unsigned(out, count);
    return;
  }
  text_add_count(out, count / 1000);
  buffer_printf(out, ",%03u", (unsigned)(count % 1000));
}

size_t text_width(Span text) {
  Buffer shown = {0};
  text_add(&shown, text);
  size_t width = 0;
  for (size_t i = 0; i < shown.length; i++)
    width += (shown.text[i] & 0xc0) != 0x80;
  buffer_free(&shown);
  return width;
}

void text_style(Buffer *out, Style style) {
  static const int codes[] = {[STYLE_PLAIN] = 0, [STYLE_BOLD] = 1,   [STYLE_DIM] = 2,
                              [STYLE_RED] = 31,  [STYLE_GREEN] = 32, [STYLE_YELLOW] = 33};
  const char *const no_colour = getenv("NO_COLOR");
  if (output_is_terminal() && !(no_colour && *no_colour))
    buffer_printf(out, "\033[%dm", codes[style]);
}
