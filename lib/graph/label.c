#include "graph/label.h"

#include "core/text.h"
#include "graph/markup.h"

static Span shortened(Span text) {
  if (text.length <= MAX_LABEL_BYTES)
    return text;
  text.length = MAX_LABEL_BYTES;
  while (text.length && (text.text[text.length] & 0xc0) == 0x80)
    text.length--;
  return text;
}

// Graphviz reads character references in both kinds of label, and its \N escapes too.
static void add_escaped(Buffer *out, Span text, const char *line_break) {
  Buffer visible = {0};
  const Span kept = shortened(text);
  for (Span rest = kept; rest.length;) {
    visible.length = 0;
    text_add(&visible, span_cut(&rest, '\n'));
    for (size_t i = 0; i < visible.length; i++) {
      const char c = visible.text[i];
      if (c == '\\')
        buffer_add_text(out, "\\\\");
      else if (strchr("&<>\"]", c))
        buffer_printf(out, "&#%d;", c);
      else
        buffer_add_char(out, c);
    }
    buffer_add_text(out, rest.length ? line_break : "");
  }
  buffer_add_text(out, kept.length < text.length ? "..." : "");
  buffer_free(&visible);
}

void label_escape_html(Buffer *out, Span text) { add_escaped(out, text, "<BR/>"); }

void label_add_text(Buffer *out, Span text, Span note) {
  buffer_add_char(out, '"');
  add_escaped(out, text, "\\n");
  buffer_add_text(out, note.length ? "\\n" : "");
  add_escaped(out, note, "\\n");
  buffer_add_char(out, '"');
}

void label_add_html(Buffer *out, Span markup, Span note) {
  Buffer clean = {0};
  if (markup.length > MAX_LABEL_BYTES || !markup_rewrite(markup, &clean)) {
    label_add_text(out, markup, note);
  } else if (note.length == 0) {
    buffer_printf(out, "<%s>", buffer_string(&clean));
  } else {
    buffer_printf(out, "<<TABLE BORDER=\"0\" CELLSPACING=\"0\"><TR><TD>%s</TD></TR><TR><TD>",
                  buffer_string(&clean));
    label_escape_html(out, note);
    buffer_add_text(out, "</TD></TR></TABLE>>");
  }
  buffer_free(&clean);
}
