// What is to be drawn, with no word of gnuplot. A Figure starts as {0} and owns everything in it.
#ifndef ROY_PLOT_FIGURE_H
#define ROY_PLOT_FIGURE_H

#include "core/buffer.h"
#include "core/memory.h"
#include "core/names.h"

typedef struct {
  double x, y;
  double a, b; // an interval's ends, or a box's half width and half height
} Datum;

typedef enum {
  DRAW_POINTS,
  DRAW_LINE,
  DRAW_STEPS,
  DRAW_X_INTERVALS,
  DRAW_Y_INTERVALS,
  DRAW_BOXES
} Drawn;
typedef enum { MARKER_DOT, MARKER_RING, MARKER_CROSS, MARKER_SPECK, MARKER_TRIANGLE } Marker;

// Colours from 0 to PALETTE_SIZE - 1 tell series apart; SHADES levels of heat follow INK_HEAT.
enum { PALETTE_SIZE = 7, SHADES = 6 };
enum { INK_ALERT = PALETTE_SIZE, INK_NEUTRAL, INK_STRONG, INK_FAINT, INK_FAINT_ALERT, INK_HEAT };

typedef struct {
  Buffer name; // empty to stay out of the key
  Drawn drawn;
  size_t ink;
  Marker marker;
  ARRAY(Datum) data; // a NaN y breaks a line
} Series;

typedef struct {
  Buffer label;
  Names categories; // if there are any, values are their numbers
  bool is_log;
  bool is_whole; // every value is, so no tic need fall between them
  bool is_fixed; // else the range follows the data
  double low, high;
} Scale;

typedef struct {
  Buffer title;
  Scale x, y;
  bool is_square; // one unit is as long on both axes
  ARRAY(Series *) series;
} Chart;

// Charts are stacked from the top.
typedef struct {
  ARRAY(Chart *) charts;
} Figure;

Chart *figure_add_chart(Figure *figure, Span title, Span x_label, Span y_label);
Series *chart_add_series(Chart *chart, Span name, Drawn drawn, size_t ink, Marker marker);

static inline void series_add(Series *series, Datum datum) { PUSH(series->data, datum); }

void scale_fix(Scale *scale, double low, double high);

// Gives each scale that is not fixed the range of its data, with a margin.
void chart_fit(Chart *chart);

void figure_free(Figure *figure);

#endif
