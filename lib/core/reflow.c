#include "core/reflow.h"

static bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// A table's title or first column may start with a bracket too.
static Layout layout_after_bracket(Span rest) {
  if (rest.length == 0)
    return LAYOUT_UNKNOWN;
  return rest.text[0] == '{' || rest.text[0] == ']' ? LAYOUT_SPREAD : LAYOUT_LINES;
}

static bool ends_lines_with_cr(Span text) {
  const Span line = span_cut(&text, '\n');
  return memmem(line.text, line.length, "}\r{", 3) != NULL;
}

Layout reflow_layout(Span start) {
  const Span text = span_trim(start);
  if (text.length == 0)
    return LAYOUT_UNKNOWN;
  if (text.text[0] == '[')
    return layout_after_bracket(span_trim((Span){text.text + 1, text.length - 1}));
  if (text.text[0] != '{')
    return LAYOUT_LINES;
  if (ends_lines_with_cr(text))
    return LAYOUT_SPREAD;
  for (const char *at = text.text + 1; at < start.text + start.length; at++)
    if (*at == '\n' || !is_space(*at))
      return *at == '\n' ? LAYOUT_SPREAD : LAYOUT_LINES;
  return LAYOUT_UNKNOWN;
}

static void end_line(Reflow *reflow, Buffer *out) {
  buffer_add_char(out, '\n');
  reflow->lines_out++;
}

static void between_records(Reflow *reflow, char c, Buffer *out) {
  if (is_space(c) || (c == ',' && reflow->in_list))
    return;
  if (c == (reflow->in_list ? ']' : '[')) {
    reflow->in_list = !reflow->in_list;
    return;
  }
  while (reflow->lines_out < reflow->lines_in)
    end_line(reflow, out);
  buffer_add_char(out, c);
  if (c == '{' || c == '[')
    reflow->depth = 1;
  else
    end_line(reflow, out); // not a record, which the line's reader will say
}

static void inside_record(Reflow *reflow, char c, Buffer *out) {
  if (reflow->in_string) {
    reflow->in_string = reflow->escaped || c != '"';
    reflow->escaped = !reflow->escaped && c == '\\';
    buffer_add_char(out, c);
    return;
  }
  const bool space = is_space(c);
  if (!space)
    buffer_add_char(out, c);
  else if (!reflow->after_space)
    buffer_add_char(out, ' ');
  reflow->after_space = space;
  reflow->in_string = c == '"';
  reflow->depth += c == '{' || c == '[';
  if ((c == '}' || c == ']') && --reflow->depth == 0)
    end_line(reflow, out);
}

void reflow_add(Reflow *reflow, Span text, Buffer *out) {
  // A local copy, which the compiler can keep in registers across the stores of single bytes.
  Reflow state = *reflow;
  for (size_t i = 0; i < text.length; i++) {
    const char c = text.text[i];
    state.lines_in += c == '\n';
    if (state.depth)
      inside_record(&state, c, out);
    else
      between_records(&state, c, out);
  }
  *reflow = state;
}
