#include "roy-plot/view.h"

size_t title_limit(Buffer *title, size_t count, size_t most) {
  if (count <= most)
    return count;
  buffer_printf(title, "%s(the first %zu of %zu)", title->length ? " " : "", most, count);
  return most;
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
