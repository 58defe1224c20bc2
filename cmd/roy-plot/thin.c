#include "roy-plot/thin.h"

#include <math.h>

enum { FEW_POINTS = 2500, POINT_COLUMNS = 80, POINT_ROWS = 50, LINE_BUDGET = 12000, PIXELS = 700 };

// Which of so many slices of the scale holds the value; -1 and `slices` lie outside.
static long slice_of(const Scale *scale, double value, long slices) {
  const double share = scale->is_log ? log(value / scale->low) / log(scale->high / scale->low)
                                     : (value - scale->low) / (scale->high - scale->low);
  return !(share >= 0) ? -1
         : share > 1   ? slices
                       : (long)fmin(share * (double)slices, (double)slices - 1);
}

static void thin_points(const Chart *chart, Series *series) {
  bool taken[POINT_COLUMNS + 2][POINT_ROWS + 2] = {{false}};
  size_t kept = 0;
  for (size_t i = 0; i < series->data.count; i++) {
    const Datum datum = series->data.items[i];
    bool *const cell = &taken[slice_of(&chart->x, datum.x, POINT_COLUMNS) + 1]
                             [slice_of(&chart->y, datum.y, POINT_ROWS) + 1];
    if (!*cell)
      series->data.items[kept++] = datum;
    *cell = true;
  }
  series->data.count = kept;
}

// The first, least, greatest and last of each slice draw the same pixels as all of it: Jugel and
// others, "M4: a visualization-oriented time series data aggregation", 2014.
static void thin_line(const Chart *chart, Series *series, long slices) {
  Datum *const data = series->data.items;
  size_t kept = 0;
  for (size_t first = 0, end = 0; first < series->data.count; first = end) {
    const long slice = slice_of(&chart->x, data[first].x, slices);
    size_t least = first;
    size_t greatest = first;
    for (; end < series->data.count && slice_of(&chart->x, data[end].x, slices) == slice; end++) {
      least = data[end].y < data[least].y || isnan(data[least].y) ? end : least;
      greatest = data[end].y > data[greatest].y || isnan(data[greatest].y) ? end : greatest;
    }
    const size_t chosen[] = {first, least < greatest ? least : greatest,
                             least < greatest ? greatest : least, end - 1};
    for (size_t i = 0; i < LENGTH(chosen); i++)
      if (i == 0 || chosen[i] != chosen[i - 1])
        data[kept++] = data[chosen[i]];
  }
  series->data.count = kept;
}

void chart_thin(Chart *chart) {
  const size_t share = LINE_BUDGET / (chart->series.count + 1) + 1;
  const size_t slices = share < PIXELS ? share : PIXELS;
  for (size_t i = 0; i < chart->series.count; i++) {
    Series *const series = chart->series.items[i];
    if (series->drawn == DRAW_LINE || series->drawn == DRAW_STEPS) {
      if (series->data.count > 4 * slices)
        thin_line(chart, series, (long)slices);
    } else if (series->drawn != DRAW_BOXES && series->data.count > FEW_POINTS) {
      thin_points(chart, series);
    }
  }
}
