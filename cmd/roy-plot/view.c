#include "roy-plot/view.h"

#include "core/text.h"

size_t title_limit(Buffer *title, size_t count, size_t most) {
  if (count <= most)
    return count;
  buffer_printf(title, "%s(the first %zu of %zu)", title->length ? " " : "", most, count);
  return most;
}

void fragment_note(Fragment *fragment, const Json *record) {
  Fragment given;
  if (json_is(json_get(record, "complete"), JSON_FALSE) &&
      json_unsigned(json_get(record, "seen"), &given.seen) &&
      json_unsigned(json_get(record, "of"), &given.planned) &&
      given.planned - given.seen > fragment->planned - fragment->seen)
    *fragment = given;
}

void title_warn(Buffer *title, Fragment fragment) {
  if (fragment.seen >= fragment.planned)
    return;
  Buffer warned = {0};
  buffer_add_text(&warned, "Only ");
  text_add_count(&warned, fragment.seen);
  buffer_add_text(&warned, " of ");
  text_add_count(&warned, fragment.planned);
  buffer_printf(&warned, " results%s%s", title->length ? ": " : "", buffer_string(title));
  buffer_free(title);
  *title = warned;
}

void chart_read_downwards(Chart *chart) {
  scale_fix(&chart->y, (double)chart->y.categories.count - 0.4, -0.6);
}

void chart_shorten_paths(Chart *chart, size_t count) {
  if (count == 0)
    return;
  const Span first = buffer_span(&chart->series.items[0]->name);
  size_t shared = first.length;
  for (size_t i = 0; i < count; i++) {
    const Span name = buffer_span(&chart->series.items[i]->name);
    while (shared && (shared >= name.length || first.text[shared - 1] != '/' ||
                      memcmp(first.text, name.text, shared) != 0))
      shared--;
  }
  for (size_t i = 0; i < count; i++)
    buffer_drop_front(&chart->series.items[i]->name, shared);
}
