// Between single quotes gnuplot expands no backquote, macro or escape. The terminal is set to
// "noenhanced", which turns off _, ^ and the rest of its markup.
#include "roy-plot/quote.h"

#include "core/text.h"

static size_t skip_characters(Span text, size_t count) {
  size_t at = 0;
  while (count--)
    at += utf8_length((Span){text.text + at, text.length - at});
  return at;
}

static Buffer shortened(Span text, size_t longest) {
  Buffer visible = {0};
  text_add(&visible, text);
  const size_t width = text_width(text);
  if (width <= longest)
    return visible;
  const Span whole = buffer_span(&visible);
  const size_t kept = (longest - 3) / 2;
  const size_t tail = skip_characters(whole, width - kept);
  Buffer ends = {0};
  buffer_printf(&ends, "%.*s...%.*s", (int)skip_characters(whole, kept), whole.text,
                (int)(whole.length - tail), whole.text + tail);
  buffer_free(&visible);
  return ends;
}

// Its SVG terminal writes the first two as they are, and others decode the third.
static bool needs_breaking(Span rest) {
  return span_starts_with(rest, "&#x") || span_starts_with(rest, "]]>") ||
         span_starts_with(rest, "\\U+");
}

static void add_quoted(Buffer *out, Span text, size_t longest, const char *doubled) {
  static const char zero_width_space[] = "\xe2\x80\x8b";
  Buffer shown = shortened(text, longest);
  buffer_add_char(out, '\'');
  for (size_t i = 0; i < shown.length; i++) {
    buffer_add_char(out, shown.text[i]);
    if (strchr(doubled, shown.text[i]))
      buffer_add_char(out, shown.text[i]);
    if (needs_breaking((Span){shown.text + i, shown.length - i}))
      buffer_add_text(out, zero_width_space);
  }
  buffer_add_char(out, '\'');
  buffer_free(&shown);
}

void quote_label(Buffer *out, Span text, size_t longest) { add_quoted(out, text, longest, "'"); }
void quote_tic(Buffer *out, Span text, size_t longest) { add_quoted(out, text, longest, "'%"); }

// A name that starts with | would be run as a command.
void quote_path(Buffer *out, const char *path) {
  Buffer safe = {0};
  buffer_printf(&safe, "%s%s", path[0] == '/' ? "" : "./", path);
  add_quoted(out, buffer_span(&safe), SIZE_MAX, "'");
  buffer_free(&safe);
}
