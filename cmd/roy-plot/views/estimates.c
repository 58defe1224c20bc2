// Estimates, means and regions: a row for each, with its interval; or curves, when --by gave
// numbers.
#include "roy-plot/view.h"

#include <math.h>

static const char *const label_keys[] = {"experiment", "version",    "file", "spec",
                                         "pred",       "expression", "rule", "group"};
enum { KEYS = LENGTH(label_keys), SPEC = 3, GROUP = KEYS - 1 };

typedef struct {
  size_t parts[KEYS]; // numbers in `texts`
  double group, p, lo, hi;
} Estimate;

typedef struct {
  Names texts[KEYS];
  ARRAY(Estimate) items;
  double confidence;
  bool are_means;
  Fragment fragment;
} Estimates;

static bool take(void *state, const Choices *choices, const Json *record, Error *error) {
  Estimates *const all = state;
  if (choices->pred && !span_is(json_string(json_get(record, "pred")), choices->pred))
    return true;
  all->are_means = json_get(record, "expression") != NULL;
  Estimate estimate = {.group = number_at(record, "group"),
                       .p = number_at(record, all->are_means ? "mean" : "p"),
                       .lo = number_at(record, "lo"),
                       .hi = number_at(record, "hi")};
  // A mean of too few values has no bounds.
  if (all->are_means && isnan(estimate.lo))
    estimate.lo = -INFINITY;
  if (all->are_means && isnan(estimate.hi))
    estimate.hi = INFINITY;
  if (isnan(estimate.lo) || isnan(estimate.hi))
    return FAIL(error, "the record needs numbers in \"lo\" and \"hi\"");
  fragment_note(&all->fragment, record);
  for (size_t key = 0; key < KEYS; key++) {
    const Json *const part = json_get(record, label_keys[key]);
    estimate.parts[key] =
        names_add(&all->texts[key], part && part->type != JSON_NULL ? part->text : span_of(""));
  }
  const double confidence = number_at(record, "confidence");
  all->confidence = all->items.count == 0 || all->confidence == confidence ? confidence : NAN;
  PUSH(all->items, estimate);
  return true;
}

// The parts that tell the estimates apart, or those that they share. The hash of the specification
// is shown only where nothing more readable differs.
static void add_label(Buffer *out, const Estimates *all, const Estimate *estimate, bool differing,
                      size_t keys) {
  bool spec_is_needed = differing;
  for (size_t key = 0; key < SPEC; key++)
    spec_is_needed &= all->texts[key].count == 1;
  for (size_t key = 0; key < keys; key++) {
    const Span part = all->texts[key].items[estimate->parts[key]];
    if (part.length && (all->texts[key].count > 1) == differing && (spec_is_needed || key != SPEC))
      buffer_printf(out, "%s%.*s", out->length ? ", " : "", SPAN_ARGS(part));
  }
}

static bool is_curve(const Estimates *all) {
  for (size_t i = 0; i < all->items.count; i++)
    if (!isfinite(all->items.items[i].group))
      return false;
  return all->texts[GROUP].count > 2;
}

static int by_group(const void *a, const void *b) {
  const double difference = ((const Estimate *)a)->group - ((const Estimate *)b)->group;
  return (difference > 0) - (difference < 0);
}

static void draw_curves(Estimates *all, Chart *chart) {
  qsort(all->items.items, all->items.count, sizeof(Estimate), by_group);
  Names curves = {0};
  Buffer label = {0};
  for (size_t i = 0; i < all->items.count; i++) {
    const Estimate *const estimate = &all->items.items[i];
    label.length = 0;
    add_label(&label, all, estimate, true, GROUP);
    const size_t curve = names_add(&curves, buffer_span(&label));
    if (2 * curve == chart->series.count) {
      chart_add_series(chart, buffer_span(&label), DRAW_LINE, curve % PALETTE_SIZE, MARKER_DOT);
      chart_add_series(chart, span_of(""), DRAW_Y_INTERVALS, curve % PALETTE_SIZE, MARKER_DOT);
    }
    const Datum datum = {estimate->group, estimate->p, estimate->lo, estimate->hi};
    series_add(chart->series.items[2 * curve], datum);
    series_add(chart->series.items[2 * curve + 1], datum);
  }
  buffer_free(&label);
  names_free(&curves);
}

static void draw_rows(const Estimates *all, Chart *chart) {
  Series *const known = chart_add_series(chart, span_of(""), DRAW_X_INTERVALS, 0, MARKER_DOT);
  Series *const open =
      chart_add_series(chart, span_of("bounds only"), DRAW_X_INTERVALS, INK_ALERT, MARKER_CROSS);
  const size_t shown = title_limit(&chart->title, all->items.count, MOST_ROWS);
  Buffer label = {0};
  for (size_t i = 0; i < shown; i++) {
    const Estimate *const estimate = &all->items.items[i];
    label.length = 0;
    add_label(&label, all, estimate, true, KEYS);
    while (names_add(&chart->y.categories, buffer_span(&label)) != i)
      buffer_add_char(&label, ' ');
    const bool has_p = !isnan(estimate->p);
    series_add(has_p ? known : open,
               (Datum){has_p ? estimate->p : estimate->hi, (double)i, estimate->lo, estimate->hi});
  }
  chart_read_downwards(chart);
  buffer_free(&label);
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  (void)error;
  Estimates *const all = state;
  if (all->items.count == 0)
    return true;
  Chart *const chart = figure_add_chart(figure, span_of(""), span_of(""), span_of(""));
  add_label(&chart->title, all, all->items.items, false, KEYS);
  title_warn(&chart->title, all->fragment);
  const bool curves = is_curve(all);
  Buffer *const value = curves ? &chart->y.label : &chart->x.label;
  buffer_add_text(value, all->are_means ? "mean" : "probability");
  if (!isnan(all->confidence))
    buffer_printf(value, ", with %.10g%% interval", 100 * all->confidence);
  if (curves) {
    buffer_add_text(&chart->x.label, choices->x ? choices->x : "group");
    draw_curves(all, chart);
  } else {
    draw_rows(all, chart);
  }
  return true;
}

static void release(void *state) {
  Estimates *const all = state;
  for (size_t key = 0; key < KEYS; key++)
    names_free(&all->texts[key]);
  free(all->items.items);
}

const View means_view = {"means", "mean", sizeof(Estimates), take, draw, release};
const View estimates_view = {"estimates", "estimate", sizeof(Estimates), take, draw, release};
const View regions_view = {"regions", "region", sizeof(Estimates), take, draw, release};
