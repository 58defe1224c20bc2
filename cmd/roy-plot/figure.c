#include "roy-plot/figure.h"

#include <math.h>

Chart *figure_add_chart(Figure *figure, Span title, Span x_label, Span y_label) {
  Chart *const chart = allocate(1, sizeof *chart);
  buffer_add(&chart->title, title);
  buffer_add(&chart->x.label, x_label);
  buffer_add(&chart->y.label, y_label);
  PUSH(figure->charts, chart);
  return chart;
}

Series *chart_add_series(Chart *chart, Span name, Drawn drawn, size_t ink, Marker marker) {
  Series *const series = allocate(1, sizeof *series);
  *series = (Series){.drawn = drawn, .ink = ink, .marker = marker};
  buffer_add(&series->name, name);
  PUSH(chart->series, series);
  return series;
}

void scale_fix(Scale *scale, double low, double high) {
  scale->is_fixed = true;
  scale->low = low;
  scale->high = high;
}

static void include(Scale *scale, double value) {
  if (scale->is_fixed || !isfinite(value) || (scale->is_log && value <= 0))
    return;
  scale->is_whole &= value == floor(value);
  if (value < scale->low)
    scale->low = value;
  if (value > scale->high)
    scale->high = value;
}

static void include_series(Chart *chart, const Series *series) {
  for (size_t i = 0; i < series->data.count; i++) {
    const Datum datum = series->data.items[i];
    include(&chart->x, datum.x);
    include(&chart->y, datum.y);
    if (series->drawn == DRAW_BOXES) {
      include(&chart->x, datum.x - datum.a);
      include(&chart->x, datum.x + datum.a);
      include(&chart->y, datum.y - datum.b);
      include(&chart->y, datum.y + datum.b);
    } else if (series->drawn == DRAW_X_INTERVALS || series->drawn == DRAW_Y_INTERVALS) {
      Scale *const scale = series->drawn == DRAW_X_INTERVALS ? &chart->x : &chart->y;
      include(scale, datum.a);
      include(scale, datum.b);
    }
  }
}

static void start_fitting(Scale *scale) {
  if (scale->is_fixed)
    return;
  scale->is_whole = true;
  scale->low = INFINITY;
  scale->high = -INFINITY;
  if (scale->categories.count)
    scale_fix(scale, -0.6, (double)scale->categories.count - 0.4);
}

static void add_margin(Scale *scale) {
  if (scale->is_fixed)
    return;
  if (scale->low > scale->high)
    scale->low = scale->high = 1;
  if (scale->is_log) {
    const double factor = fmax(1.5, pow(scale->high / scale->low, 0.04));
    scale_fix(scale, scale->low / factor, scale->high * factor);
    return;
  }
  const double size = fmax(fabs(scale->low), fabs(scale->high));
  const double spread = scale->high - scale->low;
  const double margin = spread > 1e-12 * size ? 0.04 * spread : size > 0 ? 0.1 * size : 1;
  scale_fix(scale, scale->low - margin, scale->high + margin);
}

void chart_fit(Chart *chart) {
  start_fitting(&chart->x);
  start_fitting(&chart->y);
  for (size_t i = 0; i < chart->series.count; i++)
    include_series(chart, chart->series.items[i]);
  add_margin(&chart->x);
  add_margin(&chart->y);
}

static void scale_free(Scale *scale) {
  buffer_free(&scale->label);
  names_free(&scale->categories);
}

void figure_free(Figure *figure) {
  for (size_t i = 0; i < figure->charts.count; i++) {
    Chart *const chart = figure->charts.items[i];
    for (size_t j = 0; j < chart->series.count; j++) {
      buffer_free(&chart->series.items[j]->name);
      free(chart->series.items[j]->data.items);
      free(chart->series.items[j]);
    }
    free(chart->series.items);
    buffer_free(&chart->title);
    scale_free(&chart->x);
    scale_free(&chart->y);
    free(chart);
  }
  free(figure->charts.items);
}
