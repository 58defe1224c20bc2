// Results over two inputs, marked by a pred. When there are too many to tell apart, the share of
// the rarer outcome is drawn as a heat map.
#include "campaign/result.h"
#include "core/random.h"
#include "roy-plot/heat.h"
#include "roy-plot/view.h"

#include <math.h>

enum { MOST_RARE_POINTS = 2500, HEAT_COLUMNS = 48, HEAT_ROWS = 32 };
typedef enum { PRED_FALSE, PRED_TRUE, NO_VERDICT, OUTCOMES } Outcome;

typedef struct {
  Fields inputs, preds;
  size_t count;
} Results;

static bool is_wanted(const Choices *choices, Span input) {
  return !choices->x || !choices->y.count || span_is(input, choices->x) ||
         span_is(input, choices->y.items[0]);
}

static bool take(void *state, const Choices *choices, const Json *record, Error *error) {
  Results *const results = state;
  const RecordParts parts = record_parts(record);
  if (!result_check(&parts, error))
    return false;
  if (json_is(parts.sample, JSON_OBJECT))
    JSON_EACH(input, parts.sample) {
      Field *const field = fields_get(&results->inputs, input->key);
      if (is_wanted(choices, input->key))
        field_set_json(field, results->count, input);
    }
  if (parts.preds)
    JSON_EACH(pred, parts.preds)
      if (json_is_boolean(pred))
        field_set(fields_get(&results->preds, pred->key), results->count, pred->type == JSON_TRUE,
                  pred->text);
  results->count++;
  return true;
}

// The named field, or else the first that varies and is not `other`, or else NAME_ABSENT.
static bool choose(const Fields *fields, const char *name, const char *what, size_t other,
                   size_t *index, Error *error) {
  if (name)
    return fields_find(fields, name, what, index, error);
  *index = NAME_ABSENT;
  for (size_t i = fields->items.count; i--;)
    if (fields->items.items[i].varies && i != other)
      *index = i;
  return true;
}

typedef struct {
  const Field *x, *y, *pred; // y and pred may be NULL
  size_t count;
  size_t totals[OUTCOMES];
} Plotted;

static Outcome outcome_at(const Plotted *plotted, size_t row) {
  const double value = plotted->pred ? field_at(plotted->pred, row) : NAN;
  return isnan(value) ? NO_VERDICT : value != 0 ? PRED_TRUE : PRED_FALSE;
}

// With only one input, the outcomes stand on the other axis.
static Datum place_of(const Plotted *plotted, size_t row) {
  return (Datum){field_at(plotted->x, row),
                 plotted->y ? field_at(plotted->y, row) : (double)outcome_at(plotted, row)};
}

typedef struct {
  double low, high;
  bool is_whole;
} Extent;

static Extent extent_of(const Field *field) {
  Extent extent = {INFINITY, -INFINITY, true};
  for (size_t i = 0; i < field->values.count; i++) {
    const double value = field->values.items[i];
    if (isfinite(value))
      extent = (Extent){value < extent.low ? value : extent.low,
                        value > extent.high ? value : extent.high,
                        extent.is_whole && value == floor(value)};
  }
  return extent;
}

static Cuts cuts_of(const Field *field, size_t most) {
  const Extent extent = extent_of(field);
  const double half = extent.is_whole ? 0.5 : 0;
  return cuts_between(extent.low - half, extent.high + half, 2 * half, most);
}

static void draw_heat(const Plotted *plotted, Outcome rare, Chart *chart) {
  Heat heat = heat_new(cuts_of(plotted->x, HEAT_COLUMNS), cuts_of(plotted->y, HEAT_ROWS));
  for (size_t row = 0; row < plotted->count; row++) {
    const Datum place = place_of(plotted, row);
    if (outcome_at(plotted, row) != NO_VERDICT && isfinite(place.x) && isfinite(place.y))
      heat_add(&heat, place.x, place.y, outcome_at(plotted, row) == rare);
  }
  heat_draw_shares(&heat, chart);
}

// Points with a few whole values would hide each other, so they are spread a little.
static double spread_of(const Field *field) {
  const Extent extent = field ? extent_of(field) : (Extent){0, 0, true};
  return extent.is_whole && extent.high - extent.low < HEAT_COLUMNS ? 0.5 : 0;
}

static const char *const outcome_names[OUTCOMES] = {"false", "true", "error"};

static void draw_points(const Plotted *plotted, Outcome rare, Chart *chart) {
  const Outcome common = rare == PRED_TRUE ? PRED_FALSE : PRED_TRUE;
  Series *series[OUTCOMES];
  series[common] =
      chart_add_series(chart, span_of(outcome_names[common]), DRAW_POINTS, INK_FAINT, MARKER_SPECK);
  series[rare] = chart_add_series(chart, span_of(outcome_names[rare]), DRAW_POINTS, INK_STRONG,
                                  plotted->totals[rare] > 300 ? MARKER_SPECK : MARKER_DOT);
  series[NO_VERDICT] = chart_add_series(chart, span_of(outcome_names[NO_VERDICT]), DRAW_POINTS,
                                        INK_NEUTRAL, MARKER_RING);
  const double x_spread = spread_of(plotted->x);
  const double y_spread = spread_of(plotted->y);
  Random random = random_stream(0, 0, 0);
  for (size_t row = 0; row < plotted->count; row++) {
    const Datum place = place_of(plotted, row);
    if (!isnan(place.x) && !isnan(place.y))
      series_add(series[outcome_at(plotted, row)],
                 (Datum){place.x + x_spread * (random_unit(&random) - 0.5),
                         place.y + y_spread * (random_unit(&random) - 0.5)});
  }
}

static void draw_chart(Plotted *plotted, Span pred, Chart *chart) {
  for (size_t row = 0; row < plotted->count; row++)
    plotted->totals[outcome_at(plotted, row)]++;
  const Outcome rare =
      plotted->totals[PRED_TRUE] < plotted->totals[PRED_FALSE] ? PRED_TRUE : PRED_FALSE;
  buffer_printf(&chart->title, "%.*s is %s in %zu of %zu results", SPAN_ARGS(pred),
                outcome_names[rare], plotted->totals[rare], plotted->count);
  if (plotted->totals[NO_VERDICT])
    buffer_printf(&chart->title, "; %zu have no verdict", plotted->totals[NO_VERDICT]);
  field_name_scale(plotted->x, &chart->x);
  if (plotted->y)
    field_name_scale(plotted->y, &chart->y);
  for (size_t i = 0; !plotted->y && i < (plotted->totals[NO_VERDICT] ? OUTCOMES : NO_VERDICT); i++)
    names_add(&chart->y.categories, span_of(outcome_names[i]));
  (plotted->y && plotted->totals[rare] > MOST_RARE_POINTS ? draw_heat : draw_points)(plotted, rare,
                                                                                     chart);
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  const Results *const results = state;
  const Fields *const inputs = &results->inputs;
  if (results->count == 0)
    return true;
  const char *const y_name = choices->y.count ? choices->y.items[0] : NULL;
  size_t x;
  size_t y;
  size_t pred;
  if (!choose(inputs, choices->x, "input",
              y_name ? names_find(&inputs->names, span_of(y_name)) : NAME_ABSENT, &x, error) ||
      !choose(inputs, y_name, "input", x, &y, error) ||
      !choose(&results->preds, choices->pred, "pred", NAME_ABSENT, &pred, error))
    return false;
  if (x == NAME_ABSENT)
    return FAIL(error, "no input varies among the results; roy-stats can count them");
  if (results->preds.items.count == 0)
    return FAIL(error, "no result has a pred; roy-stats can show the errors");
  pred = pred == NAME_ABSENT ? 0 : pred;
  const Span pred_name = results->preds.names.items[pred];
  Plotted plotted = {&inputs->items.items[x], y == NAME_ABSENT ? NULL : &inputs->items.items[y],
                     &results->preds.items.items[pred], results->count};
  draw_chart(&plotted, pred_name,
             figure_add_chart(figure, span_of(""), inputs->names.items[x],
                              plotted.y ? inputs->names.items[y] : pred_name));
  return true;
}

static void release(void *state) {
  fields_free(&((Results *)state)->inputs);
  fields_free(&((Results *)state)->preds);
}

const View scatter_view = {"scatter", "result", sizeof(Results), take, draw, release};
