// Effects: for each pred, its inputs ranked by importance, in the colour of their direction.
#include "roy-plot/view.h"

#include <math.h>

typedef enum { RAISES, LOWERS, MIXED, DIRECTIONS } Direction;

typedef struct {
  size_t chart, input;
  double importance;
  Direction direction;
} Effect;

typedef struct {
  Names titles, inputs;
  ARRAY(Effect) items;
  Fragment fragment;
} Effects;

// Levels of a string have no order, and a coefficient within two standard errors of 0 no sign.
static Direction direction_of(const Json *record) {
  const double coefficient = number_at(record, "coef");
  if (json_is(json_get(record, "level"), JSON_STRING) ||
      !(fabs(coefficient) > 2 * number_at(record, "se")))
    return MIXED;
  return coefficient > 0 ? RAISES : LOWERS;
}

static bool take(void *state, const Choices *choices, const Json *record, Error *error) {
  static const char *const title_keys[] = {"experiment", "version", "group"};
  (void)error;
  Effects *const all = state;
  const Span pred = json_string(json_get(record, "pred"));
  if (choices->pred && !span_is(pred, choices->pred))
    return true;
  fragment_note(&all->fragment, record);
  Buffer title = {0};
  buffer_printf(&title, "What decides %.*s", SPAN_ARGS(pred));
  for (size_t i = 0; i < LENGTH(title_keys); i++) {
    const Json *const part = json_get(record, title_keys[i]);
    if (part && part->type != JSON_NULL && part->text.length)
      buffer_printf(&title, "%s%.*s", i ? ", " : " in ", SPAN_ARGS(part->text));
  }
  PUSH(all->items, (Effect){names_add(&all->titles, buffer_span(&title)),
                            names_add(&all->inputs, json_string(json_get(record, "input"))),
                            fmax(0, number_at(record, "importance")), direction_of(record)});
  buffer_free(&title);
  return true;
}

static int by_importance(const void *left, const void *right) {
  const Effect *const a = left;
  const Effect *const b = right;
  if (a->importance != b->importance)
    return a->importance < b->importance ? 1 : -1;
  return (a->input > b->input) - (a->input < b->input);
}

static void draw_chart(const Effects *all, size_t number, Chart *chart) {
  static const char *const names[DIRECTIONS] = {"more: likelier", "more: rarer",
                                                "no clear direction"};
  static const size_t inks[DIRECTIONS] = {0, 1, INK_NEUTRAL};
  for (size_t direction = 0; direction < DIRECTIONS; direction++)
    chart_add_series(chart, span_of(names[direction]), DRAW_BOXES, inks[direction], MARKER_DOT);
  Names seen = {0};
  double greatest = 0.1; // noise should not fill the chart
  for (size_t i = 0; i < all->items.count; i++) {
    const Effect *const effect = &all->items.items[i];
    const size_t row = seen.count;
    if (effect->chart != number || names_add(&seen, all->inputs.items[effect->input]) != row ||
        row >= MOST_ROWS)
      continue;
    greatest = fmax(greatest, effect->importance);
    names_add(&chart->y.categories, seen.items[row]);
    series_add(chart->series.items[effect->direction],
               (Datum){effect->importance / 2, (double)row, effect->importance / 2, 0.35});
  }
  title_limit(&chart->title, seen.count, MOST_ROWS);
  title_warn(&chart->title, all->fragment);
  names_free(&seen);
  scale_fix(&chart->x, 0, fmin(1, 1.1 * greatest));
  chart_read_downwards(chart);
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  (void)choices;
  Effects *const all = state;
  if (all->titles.count > MOST_CHARTS)
    return FAIL(error, "%zu rankings are too many for one picture; choose with --pred",
                all->titles.count);
  if (all->items.count)
    qsort(all->items.items, all->items.count, sizeof(Effect), by_importance);
  for (size_t i = 0; i < all->titles.count; i++)
    draw_chart(all, i,
               figure_add_chart(figure, all->titles.items[i], span_of("importance"), span_of("")));
  return true;
}

static void release(void *state) {
  Effects *const all = state;
  names_free(&all->titles);
  names_free(&all->inputs);
  free(all->items.items);
}

const View effects_view = {"effects", "effect", sizeof(Effects), take, draw, release};
