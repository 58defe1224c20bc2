// Traces over time: a chart for each column, with violations and events marked.
#include "roy-plot/views/traces.h"

#include <math.h>

enum { USUAL_CHARTS = 5, MOST_JOINED_ROWS = 3000 };

static const Field *column_of(const Track *track, Span name) {
  const size_t index = names_find(&track->columns.names, name);
  return index == NAME_ABSENT ? NULL : &track->columns.items.items[index];
}

// One column of one track, placed on a chart.
typedef struct {
  const Track *track;
  const Field *x, *y; // x is NULL for time
  Chart *chart;
} Curve;

// Each track numbers its texts in its own way.
static double value_on(Scale *scale, const Field *field, size_t row) {
  const double value = field_at(field, row);
  return field->texts.count && !isnan(value)
             ? (double)names_add(&scale->categories, field->texts.items[(size_t)value])
             : value;
}

static void add_row(const Curve *curve, size_t row, Series *series) {
  Scale *const scale = &curve->chart->x;
  if (row >= curve->track->times.count)
    return;
  const Datum datum = {curve->x ? value_on(scale, curve->x, row) : curve->track->times.items[row],
                       value_on(&curve->chart->y, curve->y, row)};
  if (!isnan(datum.x) && !isnan(datum.y))
    series_add(series, datum);
}

static bool is_whole(const Field *field) {
  for (size_t row = 0; row < field->values.count; row++)
    if (field->values.items[row] > floor(field->values.items[row]))
      return false;
  return true;
}

static bool is_violated(const Traces *traces, const Track *track) {
  for (size_t i = 0; i < traces->violations.count; i++)
    if (traces->violations.items[i].trace == track->judged)
      return true;
  return false;
}

// Counts and states hold between rows, so they are drawn as steps.
static void draw_curve(const Traces *traces, const Curve *curve, size_t number, bool has_key) {
  const size_t tracks = traces->tracks.items.count;
  const size_t rows = curve->track->times.count;
  const size_t ink = tracks <= PALETTE_SIZE              ? number
                     : is_violated(traces, curve->track) ? INK_FAINT_ALERT
                                                         : INK_FAINT;
  const Drawn drawn = rows == 1 || (curve->x && rows > MOST_JOINED_ROWS) ? DRAW_POINTS
                      : !curve->x && is_whole(curve->y)                  ? DRAW_STEPS
                                                                         : DRAW_LINE;
  const bool is_named = has_key && tracks > 1 && tracks <= PALETTE_SIZE;
  Series *const series = chart_add_series(curve->chart, span_of(is_named ? curve->track->name : ""),
                                          drawn, ink, rows == 1 ? MARKER_DOT : MARKER_SPECK);
  for (size_t row = 0; row < rows; row++)
    add_row(curve, row, series);
}

static void mark_violations(const Traces *traces, const Curve *curve, size_t pred, Series *marks) {
  const size_t trace = curve->track->judged;
  for (size_t i = 0; i < traces->violations.count; i++)
    if (traces->violations.items[i].trace == trace && traces->violations.items[i].pred == pred)
      add_row(curve, traces->violations.items[i].row, marks);
}

static void mark_events(const Curve *curve, Series *marks) {
  const Field *const events = column_of(curve->track, span_of("event"));
  for (size_t row = 0; events && !events->texts.count && row < events->values.count; row++)
    if (events->values.items[row] == 1)
      add_row(curve, row, marks);
}

static bool find_curve(const Track *track, const Choices *choices, Span column, Chart *chart,
                       Curve *curve) {
  *curve = (Curve){track, choices->x ? column_of(track, span_of(choices->x)) : NULL,
                   column_of(track, column), chart};
  return curve->y && (curve->x || !choices->x);
}

static void draw_column(const Traces *traces, const Choices *choices, Span column, Chart *chart,
                        bool has_key) {
  static const Marker markers[] = {MARKER_CROSS, MARKER_RING, MARKER_TRIANGLE, MARKER_DOT};
  const Tracks *const tracks = &traces->tracks;
  Curve curve;
  for (size_t i = 0; i < tracks->items.count; i++)
    if (find_curve(tracks->items.items[i], choices, column, chart, &curve))
      draw_curve(traces, &curve, i, has_key);
  chart_shorten_paths(chart, chart->series.count);
  for (size_t pred = 0; pred <= traces->preds.count; pred++) {
    const bool is_event = pred == traces->preds.count;
    Series *const marks = chart_add_series(chart, span_of(""), DRAW_POINTS,
                                           pred < LENGTH(markers) ? INK_ALERT : INK_NEUTRAL,
                                           markers[pred % LENGTH(markers)]);
    if (has_key)
      buffer_printf(&marks->name, "%s%s", is_event ? "event" : traces->preds.items[pred].text,
                    is_event ? "" : " fails");
    for (size_t i = 0; i < tracks->items.count; i++) {
      if (!find_curve(tracks->items.items[i], choices, column, chart, &curve))
        continue;
      if (is_event)
        mark_events(&curve, marks);
      else
        mark_violations(traces, &curve, pred, marks);
    }
  }
}

// What roy-ast and roy-sim add to a run's own columns.
static bool is_bookkeeping(Span column) {
  return span_is_among(column, "seed event logprob reward step action deadlock");
}

// The numeric columns that vary or, failing that, all of them.
static void choose_columns(const Tracks *tracks, const Choices *choices, Names *chosen) {
  for (int pass = 0; pass < 2 && chosen->count == 0; pass++)
    for (size_t i = 0; i < tracks->items.count; i++) {
      const Fields *const columns = &tracks->items.items[i]->columns;
      for (size_t j = 0; j < columns->items.count; j++) {
        const Field *const field = &columns->items.items[j];
        const Span name = columns->names.items[j];
        const bool is_lively = field->varies && !field->texts.count && !is_bookkeeping(name);
        if ((pass || is_lively) && !(choices->x && span_is(name, choices->x)))
          names_add(chosen, name);
      }
    }
}

static bool check_column(const Tracks *tracks, const char *name, Error *error) {
  size_t index;
  for (size_t i = 0; i < tracks->items.count; i++)
    if (fields_find(&tracks->items.items[i]->columns, name, "column", &index, error))
      return true;
  return false;
}

static void draw_columns(const Traces *traces, const Choices *choices, const Names *columns,
                         Figure *figure) {
  const Tracks *const tracks = &traces->tracks;
  const size_t most = choices->y.count ? columns->count : USUAL_CHARTS;
  const size_t shown = columns->count < most ? columns->count : most;
  for (size_t i = 0; i < shown; i++) {
    const Span x_label = choices->x ? span_of(choices->x) : buffer_span(&tracks->time_label);
    draw_column(traces, choices, columns->items[i],
                figure_add_chart(figure, span_of(""), i + 1 == shown ? x_label : span_of(""),
                                 columns->items[i]),
                i == 0);
  }
  Buffer *const title = &figure->charts.items[0]->title;
  const size_t total = tracks->count + traces->left_out;
  if (total == 1)
    buffer_add_text(title, tracks->items.items[0]->name);
  else if (total == tracks->items.count)
    buffer_printf(title, "%zu traces", total);
  else
    buffer_printf(title, "%zu of %zu traces", tracks->items.count, total);
  if (shown < columns->count)
    buffer_printf(title, "; %zu of %zu columns", shown, columns->count);
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  Traces *const traces = state;
  if (!traces_match(traces, choices, error))
    return false;
  if (traces->tracks.count == 0)
    return true;
  bool succeeded = !choices->x || check_column(&traces->tracks, choices->x, error);
  Names columns = {0};
  for (size_t i = 0; succeeded && i < choices->y.count; i++) {
    succeeded = check_column(&traces->tracks, choices->y.items[i], error);
    names_add(&columns, span_of(choices->y.items[i]));
  }
  choose_columns(&traces->tracks, choices, &columns);
  succeeded = succeeded && (columns.count || FAIL(error, "the traces have no column but time"));
  if (succeeded)
    draw_columns(traces, choices, &columns, figure);
  names_free(&columns);
  return succeeded;
}

static void release(void *state) {
  Traces *const traces = state;
  tracks_free(&traces->tracks);
  names_free(&traces->judged);
  names_free(&traces->preds);
  free(traces->violations.items);
}

const View traces_view = {
    "traces", "result violation suite answer", sizeof(Traces), traces_take, draw, release};
const View witnesses_view = {"witnesses",         "answer", sizeof(Traces),
                             traces_take_witness, draw,     release};
