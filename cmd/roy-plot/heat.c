#include "roy-plot/heat.h"

#include <math.h>

Cuts cuts_between(double low, double high, double unit, size_t most) {
  const double even = high > low ? (high - low) / (double)most : 1;
  const double step = unit > 0 ? ceil(even / unit - 1e-9) * unit : even;
  return (Cuts){low, step, (size_t)fmin(fmax(1, ceil((high - low) / step - 1e-9)), (double)most)};
}

Heat heat_new(Cuts x, Cuts y) {
  return (Heat){x, y, allocate(x.count * y.count, sizeof(double)),
                allocate(x.count * y.count, sizeof(double))};
}

static size_t cut_of(Cuts cuts, double value) {
  return (size_t)fmin(fmax(0, (value - cuts.low) / cuts.step), (double)cuts.count - 1);
}

void heat_add(Heat *heat, double x, double y, double value) {
  const size_t cell = cut_of(heat->y, y) * heat->x.count + cut_of(heat->x, x);
  heat->sums[cell] += value;
  heat->counts[cell]++;
}

// A cell takes the first shade whose limit its sum does not pass.
static void draw(Heat *heat, Chart *chart, const double limits[SHADES], Buffer names[SHADES]) {
  for (size_t shade = 0; shade < SHADES; shade++) {
    Series *const series = chart_add_series(chart, buffer_span(&names[shade]), DRAW_BOXES,
                                            INK_HEAT + shade, MARKER_DOT);
    buffer_free(&names[shade]);
    for (size_t cell = 0; cell < heat->x.count * heat->y.count; cell++) {
      const size_t row = cell / heat->x.count;
      const double sum = heat->sums[cell];
      if (heat->counts[cell] > 0 && (sum <= limits[shade] || shade + 1 == SHADES) &&
          (shade == 0 || sum > limits[shade - 1]))
        series_add(series,
                   (Datum){heat->x.low + ((double)(cell % heat->x.count) + 0.5) * heat->x.step,
                           heat->y.low + ((double)row + 0.5) * heat->y.step, heat->x.step / 2,
                           heat->y.step / 2});
    }
  }
  free(heat->sums);
  free(heat->counts);
}

static double greatest_sum(const Heat *heat) {
  double greatest = 0;
  for (size_t cell = 0; cell < heat->x.count * heat->y.count; cell++)
    greatest = fmax(greatest, heat->sums[cell]);
  return greatest;
}

void heat_draw_shares(Heat *heat, Chart *chart) {
  for (size_t cell = 0; cell < heat->x.count * heat->y.count; cell++)
    heat->sums[cell] /= fmax(1, heat->counts[cell]);
  const double greatest = greatest_sum(heat);
  double limits[SHADES] = {0};
  Buffer names[SHADES] = {{0}};
  buffer_add_text(&names[0], "none");
  for (size_t shade = 1; shade < SHADES; shade++) {
    limits[shade] = greatest * (double)shade / (SHADES - 1);
    buffer_printf(&names[shade], "up to %.3g%%", 100 * limits[shade]);
  }
  draw(heat, chart, limits, names);
}

// Counts are skewed, so their shades are spaced by a ratio.
void heat_draw_counts(Heat *heat, Chart *chart) {
  const double greatest = greatest_sum(heat);
  double limits[SHADES];
  Buffer names[SHADES] = {{0}};
  for (size_t shade = 0; shade < SHADES; shade++) {
    const double least = shade ? limits[shade - 1] + 1 : 1;
    limits[shade] = fmax(least, round(pow(greatest, (double)(shade + 1) / SHADES)));
    buffer_printf(&names[shade], "%.0f", least);
    if (limits[shade] > least)
      buffer_printf(&names[shade], " to %.0f", limits[shade]);
  }
  draw(heat, chart, limits, names);
}
