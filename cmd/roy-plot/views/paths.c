// A search's paths: the reward gathered step by step, ending in a cross where the event came.
#include "roy-plot/view.h"

#include <math.h>

enum { MOST_PATHS = 200 };

typedef struct {
  ARRAY(double) rewards; // after 0, 1, ... steps
  bool fails;
} Path;

typedef struct {
  ARRAY(Path) items;
  size_t count, failing;
} Paths;

// A step's q-value is the reward still to come before it.
static bool take(void *state, const Choices *choices, const Json *record, Error *error) {
  (void)choices;
  Paths *const paths = state;
  const Json *const values = json_get(record, "q_values");
  const double reward = number_at(record, "reward");
  if (!json_is(values, JSON_ARRAY) || isnan(reward))
    return FAIL(error, "a path needs \"reward\" and \"q_values\"");
  Path path = {.fails = json_is(json_get(record, "event"), JSON_TRUE)};
  paths->failing += path.fails;
  paths->count++;
  // Paths without the event may take only half of the room, so that rare failures are drawn.
  if (paths->items.count == MOST_PATHS ||
      (!path.fails && paths->count - paths->failing > MOST_PATHS / 2))
    return true;
  JSON_EACH(value, values) {
    double to_come;
    PUSH(path.rewards, json_number(value, &to_come) ? reward - to_come : NAN);
  }
  PUSH(path.rewards, reward);
  PUSH(paths->items, path);
  return true;
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  (void)choices;
  (void)error;
  const Paths *const paths = state;
  if (paths->count == 0)
    return true;
  Chart *const chart =
      figure_add_chart(figure, span_of(""), span_of("step"), span_of("reward so far"));
  buffer_printf(&chart->title, "%zu of %zu paths fail", paths->failing, paths->count);
  if (paths->items.count < paths->count)
    buffer_printf(&chart->title, "; %zu paths are drawn", paths->items.count);
  for (size_t i = 0; i < paths->items.count; i++) {
    const Path *const path = &paths->items.items[i];
    const bool is_named = i < PALETTE_SIZE && paths->count <= 2 * PALETTE_SIZE;
    Series *const line = chart_add_series(chart, span_of(""), DRAW_LINE,
                                          is_named      ? i
                                          : path->fails ? INK_FAINT_ALERT
                                                        : INK_FAINT,
                                          MARKER_DOT);
    if (is_named)
      buffer_printf(&line->name, "%zu: %.5g", i + 1, path->rewards.items[path->rewards.count - 1]);
    for (size_t step = 0; step < path->rewards.count; step++)
      series_add(line, (Datum){(double)step, path->rewards.items[step]});
  }
  Series *const events =
      chart_add_series(chart, span_of("event"), DRAW_POINTS, INK_ALERT, MARKER_CROSS);
  for (size_t i = 0; i < paths->items.count; i++)
    if (paths->items.items[i].fails)
      series_add(events,
                 chart->series.items[i]->data.items[chart->series.items[i]->data.count - 1]);
  return true;
}

static void release(void *state) {
  Paths *const paths = state;
  for (size_t i = 0; i < paths->items.count; i++)
    free(paths->items.items[i].rewards.items);
  free(paths->items.items);
}

const View paths_view = {"paths", "path", sizeof(Paths), take, draw, release};
