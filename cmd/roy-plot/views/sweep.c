// Answers: a chart for each query, against the first constant that varies, with a curve for each
// value of the others.
#include "core/number.h"
#include "roy-plot/view.h"

#include <math.h>

typedef enum { PROVEN, STATISTICAL, UNDECIDED, INFINITE, STANDINGS } Standing;

typedef struct {
  size_t query, row;
  Datum datum;
  Standing standing;
  bool is_verdict;
} Answer;

typedef struct {
  Names queries;
  Fields constants;
  ARRAY(Answer) items;
  bool has_witness;
} Sweep;

static bool take(void *state, const Choices *choices, const Json *record, Error *error) {
  (void)choices;
  (void)error;
  Sweep *const sweep = state;
  const Json *const value = json_get(record, "value");
  const Json *const constants = json_get(record, "constants");
  const Json *const model = json_get(record, "model");
  Answer answer = {
      names_add(&sweep->queries, json_string(json_get(record, "query"))),
      sweep->items.count,
      {0, number_at(record, "value"), number_at(record, "lo"), number_at(record, "hi")},
      .is_verdict = json_is_boolean(value)};
  if (answer.is_verdict)
    answer.datum.y = json_is(value, JSON_TRUE);
  if (isnan(answer.datum.y))
    answer.standing = UNDECIDED;
  else if (isinf(answer.datum.y))
    answer.standing = INFINITE;
  else if (span_is(json_string(json_get(record, "method")), "statistical"))
    answer.standing = STATISTICAL;
  if (json_is(constants, JSON_OBJECT))
    JSON_EACH(constant, constants)
      field_set_json(fields_get(&sweep->constants, constant->key), answer.row, constant);
  if (model)
    field_set_json(fields_get(&sweep->constants, span_of("model")), answer.row, model);
  sweep->has_witness |= json_is(json_get(record, "witness"), JSON_ARRAY);
  PUSH(sweep->items, answer);
  return true;
}

static void add_curve_name(Buffer *out, const Fields *constants, size_t x, size_t row) {
  for (size_t i = 0; i < constants->items.count; i++) {
    const Field *const field = &constants->items.items[i];
    const double value = field_at(field, row);
    if (i == x || !field->varies || isnan(value))
      continue;
    buffer_printf(out, "%s%s = ", out->length ? ", " : "", constants->names.items[i].text);
    if (field->texts.count)
      buffer_add(out, field->texts.items[(size_t)value]);
    else
      buffer_add_number(out, value);
  }
}

// Each curve is a line and a series for each standing. The first of each standing is in the key.
static Series **add_curve(Chart *chart, Span name, size_t curve) {
  static const Marker markers[STANDINGS] = {MARKER_DOT, MARKER_RING, MARKER_CROSS, MARKER_TRIANGLE};
  const size_t first = curve * (STANDINGS + 1);
  if (first == chart->series.count) {
    chart_add_series(chart, name, DRAW_LINE, curve % PALETTE_SIZE, MARKER_DOT);
    for (size_t standing = 0; standing < STANDINGS; standing++)
      chart_add_series(chart, span_of(""), standing == PROVEN ? DRAW_POINTS : DRAW_Y_INTERVALS,
                       curve % PALETTE_SIZE, markers[standing]);
  }
  return &chart->series.items[first];
}

static void explain_standings(Chart *chart, const bool used[STANDINGS]) {
  static const char *const names[STANDINGS] = {"", "statistical", "undecided", "infinite"};
  for (size_t standing = STATISTICAL; standing < STANDINGS; standing++)
    if (used[standing])
      series_add(chart_add_series(chart, span_of(names[standing]), DRAW_POINTS, INK_NEUTRAL,
                                  chart->series.items[standing + 1]->marker),
                 (Datum){NAN, NAN});
}

// Where an answer is marked. One that has neither a value nor bounds goes on the bottom edge.
static Datum mark_of(const Answer *answer, bool among_verdicts) {
  Datum mark = answer->datum;
  const bool has_bounds = !among_verdicts && !isnan(mark.a) && !isnan(mark.b);
  if (answer->standing == UNDECIDED)
    mark.y = has_bounds       ? (isinf(mark.b) ? mark.a : (mark.a + mark.b) / 2)
             : among_verdicts ? 1
                              : -INFINITY;
  else if (among_verdicts)
    mark.y *= 2;
  if (!has_bounds)
    mark.a = mark.b = mark.y;
  return mark;
}

static void draw_query(const Sweep *sweep, size_t query, size_t x, Chart *chart) {
  bool verdicts = false;
  for (size_t i = 0; i < sweep->items.count; i++)
    verdicts |= sweep->items.items[i].query == query && sweep->items.items[i].is_verdict;
  static const char *const outcomes[] = {"false", "undecided", "true"};
  for (size_t i = 0; verdicts && i < LENGTH(outcomes); i++)
    names_add(&chart->y.categories, span_of(outcomes[i]));

  Names curves = {0};
  Buffer name = {0};
  bool used[STANDINGS] = {false};
  for (size_t i = 0; i < sweep->items.count; i++) {
    const Answer *const answer = &sweep->items.items[i];
    if (answer->query != query)
      continue;
    name.length = 0;
    add_curve_name(&name, &sweep->constants, x, answer->row);
    Series **const series =
        add_curve(chart, buffer_span(&name), names_add(&curves, buffer_span(&name)));
    const Datum mark = mark_of(answer, verdicts);
    series_add(series[0], (Datum){mark.x, answer->standing < UNDECIDED ? mark.y : NAN});
    series_add(series[1 + answer->standing], mark);
    used[answer->standing] = true;
  }
  explain_standings(chart, used);
  buffer_free(&name);
  names_free(&curves);
}

static int by_x(const void *a, const void *b) {
  const double difference = ((const Answer *)a)->datum.x - ((const Answer *)b)->datum.x;
  return (difference > 0) - (difference < 0);
}

static size_t first_that_varies(const Fields *constants) {
  for (size_t i = 0; i < constants->items.count; i++)
    if (constants->items.items[i].varies)
      return i;
  return NAME_ABSENT;
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  Sweep *const sweep = state;
  size_t x = first_that_varies(&sweep->constants);
  if (sweep->items.count == 0 || (x == NAME_ABSENT && sweep->has_witness && !choices->is_named))
    return true;
  if (choices->x && !fields_find(&sweep->constants, choices->x, "constant", &x, error))
    return false;
  if (x == NAME_ABSENT)
    return FAIL(error, "no constant varies among the answers: sweep one, as with -c N=1:10");
  if (sweep->queries.count > MOST_CHARTS)
    return FAIL(error, "%zu queries are too many for one picture; the most is %d",
                sweep->queries.count, MOST_CHARTS);
  const Field *const field = &sweep->constants.items.items[x];
  for (size_t i = 0; i < sweep->items.count; i++) {
    sweep->items.items[i].datum.x = field_at(field, i);
    if (isnan(field_at(field, i)))
      return FAIL(error, "answer %zu has no value for \"%s\"", i + 1,
                  sweep->constants.names.items[x].text);
  }
  qsort(sweep->items.items, sweep->items.count, sizeof(Answer), by_x);
  for (size_t query = 0; query < sweep->queries.count; query++) {
    Chart *const chart = figure_add_chart(figure, sweep->queries.items[query],
                                          sweep->constants.names.items[x], span_of(""));
    field_name_scale(field, &chart->x);
    draw_query(sweep, query, x, chart);
  }
  return true;
}

static void release(void *state) {
  Sweep *const sweep = state;
  names_free(&sweep->queries);
  fields_free(&sweep->constants);
  free(sweep->items.items);
}

const View sweep_view = {"sweep", "answer", sizeof(Sweep), take, draw, release};
