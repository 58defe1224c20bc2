#include "roy-plot/script.h"

#include "core/number.h"
#include "core/text.h"
#include "roy-plot/quote.h"

#include <math.h>

enum { WIDTH_PIXELS = 900, LINE_PIXELS = 17, TEXT_LINES = 16, MOST_TICS = 80 };

// Okabe and Ito's palette, which readers with any colour vision can tell apart, then the special
// inks, then a scale of heat. Each has a letter for drawing in text.
static const struct {
  const char *colour;
  char letter;
} inks[INK_HEAT + SHADES] = {
    {"#0072b2", '*'},   {"#e69f00", '#'},   {"#009e73", '@'}, {"#cc79a7", '%'}, {"#56b4e9", '&'},
    {"#6a3d9a", '='},   {"#8c6d31", '$'},   {"#d03000", 'X'}, {"#404040", '+'}, {"#501080", '#'},
    {"#a05588aa", '.'}, {"#90d03000", ':'}, {"#fdf0c8", '.'}, {"#fdd17a", ':'}, {"#fba044", '+'},
    {"#ee6425", '*'},   {"#c22b1a", '#'},   {"#70001f", '@'}};

static const struct {
  int type;
  double size;
  char letter; // 0 for the ink's
} markers[] = {[MARKER_DOT] = {7, 0.8},
               [MARKER_RING] = {6, 0.9, 'o'},
               [MARKER_CROSS] = {2, 1.1, 'X'},
               [MARKER_SPECK] = {7, 0.35},
               [MARKER_TRIANGLE] = {9, 1.2, '^'}};

typedef struct {
  Page page;
  bool is_text;
  size_t longest_name, longest_key;
  Buffer *out;
} Script;

static size_t at_most(size_t value, size_t most) { return value < most ? value : most; }

// gnuplot reads digits alone as an integer, which may overflow, and "inf" as a variable.
static void add_bound(Buffer *out, double value) {
  buffer_printf(out, "%.16e", fmin(fmax(value, -1e300), 1e300));
}

static void add_cell(Buffer *out, double value, const Scale *scale) {
  if (isnan(value))
    buffer_add_text(out, "NaN");
  else if (isinf(value) || (scale->is_log && value <= 0))
    buffer_add_number(out, value > 0 ? scale->high : scale->low);
  else if (fabs(value) < 1e3 * fabs(scale->high - scale->low))
    buffer_printf(out, "%.7g", value);
  else
    buffer_add_number(out, value);
  buffer_add_char(out, ' ');
}

static double middle_of_slice(double centre, double half, size_t slice, size_t slices) {
  return centre + half * ((2 * (double)slice + 1) / (double)slices - 1);
}

static size_t slices_across(double half, const Scale *scale, size_t cells) {
  const double covered = 2 * half / fabs(scale->high - scale->low) * (double)cells;
  return (size_t)fmin(fmax(1, covered), (double)cells);
}

// Text has no boxes, so they are filled with letters.
static void add_box_as_points(const Script *script, const Chart *chart, Datum box) {
  const size_t columns = slices_across(box.a, &chart->x, script->page.columns);
  const size_t rows =
      chart->y.categories.count ? 1 : slices_across(box.b, &chart->y, 2 * TEXT_LINES);
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++) {
      add_cell(script->out, middle_of_slice(box.x, box.a, column, columns), &chart->x);
      add_cell(script->out, middle_of_slice(box.y, box.b, row, rows), &chart->y);
      buffer_add_char(script->out, '\n');
    }
}

// gnuplot 5.4 crashes on a series of letters that has no defined point, so in text such points go
// off the chart instead.
static Datum in_text(const Chart *chart, Drawn drawn, Datum datum) {
  if (drawn == DRAW_LINE || drawn == DRAW_STEPS || !(isnan(datum.x) || isnan(datum.y)))
    return datum;
  return (Datum){2 * chart->x.high - chart->x.low, chart->y.low, chart->y.low, chart->y.low};
}

static void write_data(const Script *script, const Chart *chart, const Series *series) {
  Buffer *const out = script->out;
  const Drawn drawn = series->drawn;
  for (size_t i = 0; i < series->data.count; i++) {
    const Datum given = series->data.items[i];
    const Datum datum = script->is_text ? in_text(chart, drawn, given) : given;
    if (drawn == DRAW_BOXES && script->is_text) {
      add_box_as_points(script, chart, datum);
      continue;
    }
    add_cell(out, datum.x, &chart->x);
    add_cell(out, datum.y, &chart->y);
    if (drawn >= DRAW_X_INTERVALS) {
      add_cell(out, datum.a, drawn == DRAW_Y_INTERVALS ? &chart->y : &chart->x);
      add_cell(out, datum.b, drawn == DRAW_X_INTERVALS ? &chart->x : &chart->y);
    }
    out->text[out->length - 1] = '\n';
  }
  buffer_add_text(out, "e\n");
}

static void write_style(const Script *script, const Series *series) {
  static const char *const styles[] = {[DRAW_POINTS] = "points",
                                       [DRAW_LINE] = "lines",
                                       [DRAW_STEPS] = "steps",
                                       [DRAW_X_INTERVALS] = "xerrorbars",
                                       [DRAW_Y_INTERVALS] = "yerrorbars",
                                       [DRAW_BOXES] = "boxxyerror"};
  Buffer *const out = script->out;
  const Drawn drawn = script->is_text && series->drawn == DRAW_BOXES ? DRAW_POINTS : series->drawn;
  const bool has_marker = drawn != DRAW_LINE && drawn != DRAW_STEPS && drawn != DRAW_BOXES;
  const char letter = markers[series->marker].letter;
  buffer_printf(out, "'-' with %s", styles[drawn]);
  if (!script->is_text)
    buffer_printf(out, " linecolor rgb '%s' linewidth %g", inks[series->ink].colour,
                  drawn == DRAW_BOXES              ? 0.5
                  : series->marker == MARKER_CROSS ? 2.0
                                                   : 1.4);
  if (has_marker && script->is_text)
    buffer_printf(out, " pointtype '%c'", letter ? letter : inks[series->ink].letter);
  else if (has_marker)
    buffer_printf(out, " pointtype %d pointsize %g", markers[series->marker].type,
                  markers[series->marker].size * (script->page.medium == MEDIUM_PNG ? 1.4 : 1));
  buffer_add_text(out, " title ");
  quote_label(out, buffer_span(&series->name), script->longest_key);
}

static void write_scale(const Script *script, const Scale *scale, char axis) {
  Buffer *const out = script->out;
  buffer_printf(out, "unset logscale %c\nset %crange [", axis, axis);
  add_bound(out, scale->low);
  buffer_add_char(out, ':');
  add_bound(out, scale->high);
  const bool by_ones = scale->is_whole && !scale->is_log && fabs(scale->high - scale->low) < 8;
  buffer_printf(out, "]\nset %ctics %s nomirror\nset format %c '%%.10g'\n", axis,
                by_ones ? "1" : "autofreq", axis);
  if (scale->is_log)
    buffer_printf(out, "set logscale %c\n", axis);
  buffer_printf(out, "set %clabel ", axis);
  quote_label(out, script->is_text && axis == 'y' ? span_of("") : buffer_span(&scale->label),
              LONGEST_TITLE);
  buffer_add_char(out, '\n');

  const size_t count = scale->categories.count;
  for (size_t i = 0; i < count; i += (count + MOST_TICS - 1) / MOST_TICS) {
    buffer_printf(out, i ? ", " : "set %ctics (", axis);
    quote_tic(out, scale->categories.items[i], script->longest_name);
    buffer_printf(out, " %zu", i);
  }
  buffer_add_text(out, count ? ")\n" : "");
}

static void write_title(const Script *script, const Chart *chart) {
  Buffer title = {0};
  buffer_add(&title, buffer_span(&chart->title));
  if (script->is_text && chart->y.label.length) // text cannot be turned
    buffer_printf(&title, "%s%.*s", title.length ? ": " : "",
                  SPAN_ARGS(buffer_span(&chart->y.label)));
  buffer_add_text(script->out, "set title ");
  quote_label(script->out, buffer_span(&title),
              script->is_text ? script->page.columns - 4 : LONGEST_TITLE);
  buffer_add_char(script->out, '\n');
  buffer_free(&title);
}

static void write_chart(const Script *script, const Chart *chart) {
  Buffer *const out = script->out;
  write_title(script, chart);
  write_scale(script, &chart->x, 'x');
  write_scale(script, &chart->y, 'y');
  buffer_printf(out, "set size %s\nplot NaN notitle",
                chart->is_square && !script->is_text ? "ratio -1" : "noratio");
  for (size_t i = 0; i < chart->series.count; i++)
    if (chart->series.items[i]->data.count) {
      buffer_add_text(out, ", \\\n  ");
      write_style(script, chart->series.items[i]);
    }
  buffer_add_char(out, '\n');
  for (size_t i = 0; i < chart->series.count; i++)
    if (chart->series.items[i]->data.count)
      write_data(script, chart, chart->series.items[i]);
}

static size_t key_entries(const Chart *chart) {
  size_t entries = 0;
  for (size_t i = 0; i < chart->series.count; i++)
    entries += chart->series.items[i]->name.length && chart->series.items[i]->data.count;
  return entries;
}

static size_t body_height(const Script *script, const Figure *figure, const Chart *chart) {
  const size_t rows = at_most(chart->y.categories.count, MOST_TICS);
  if (rows && script->is_text)
    return rows + 2;
  if (rows)
    return rows * (rows < 8 && chart->y.label.length ? 3 : 2) * 4 / 5 + 3;
  if (chart->is_square) {
    const double aspect = (chart->y.high - chart->y.low) / (chart->x.high - chart->x.low);
    return (size_t)fmin(fmax(6, (script->is_text ? 28 : 42) * aspect),
                        script->is_text ? TEXT_LINES : 34);
  }
  if (figure->charts.count > 1)
    return 9;
  return script->is_text ? TEXT_LINES : 26;
}

// In lines of text.
static size_t chart_height(const Script *script, const Figure *figure, const Chart *chart) {
  const size_t body = body_height(script, figure, chart);
  const size_t key = key_entries(chart) + 1;
  return (body > key ? body : key) + 3 + (chart->title.length || script->is_text ? 2 : 0) +
         (chart->x.label.length ? 1 : 0);
}

// The charts share their side margins, so that their x axes line up.
static void write_margins(const Script *script, const Figure *figure) {
  size_t left = 8;
  size_t right = 0;
  for (size_t i = 0; i < figure->charts.count; i++) {
    const Chart *const chart = figure->charts.items[i];
    for (size_t j = 0; j < chart->y.categories.count; j++)
      left = (size_t)fmax((double)left, (double)text_width(chart->y.categories.items[j]));
    for (size_t j = 0; j < chart->series.count; j++)
      if (chart->series.items[j]->data.count)
        right = (size_t)fmax((double)right,
                             (double)text_width(buffer_span(&chart->series.items[j]->name)));
  }
  buffer_printf(script->out, "set lmargin %zu\nset rmargin %zu\n",
                at_most(left, script->longest_name) + (script->is_text ? 2 : 5),
                right ? at_most(right, script->longest_key) + 8 : 4);
}

static void write_terminal(const Script *script, size_t lines) {
  Buffer *const out = script->out;
  const size_t height = lines * LINE_PIXELS;
  buffer_add_text(out, "set encoding utf8\nset terminal ");
  if (script->is_text)
    buffer_printf(out, "dumb size %zu,%zu nofeed", script->page.columns - 1, lines);
  else if (script->page.medium == MEDIUM_PDF)
    buffer_printf(out, "pdfcairo size %gin,%gin font 'sans,13'", WIDTH_PIXELS / 96.0,
                  (double)height / 96);
  else if (script->page.medium == MEDIUM_PNG)
    buffer_printf(out, "pngcairo size %d,%zu font 'sans,10'", WIDTH_PIXELS, height);
  else
    buffer_printf(out, "svg size %d,%zu dynamic font 'sans-serif,12' background 'white'",
                  WIDTH_PIXELS, height);
  buffer_add_text(out, " noenhanced\n");
  if (script->page.output) {
    buffer_add_text(out, "set output ");
    quote_path(out, script->page.output);
    buffer_add_char(out, '\n');
  }
  buffer_add_text(out, script->is_text ? "set tics scale 0\nset errorbars small\n"
                                       : "set style fill solid border\nset grid linetype 1 "
                                         "linecolor rgb '#e8e8e8'\nset tics out scale 0.5\n");
  buffer_add_text(out, "set border 3\nset key at graph 1,1 left top Left reverse samplen 2\n");
}

void script_write(const Figure *figure, Page page, Buffer *out) {
  const bool is_text = page.medium == MEDIUM_TEXT;
  const size_t longest = is_text ? at_most(page.columns / 3, LONGEST_NAME) : LONGEST_NAME;
  const Script script = {page, is_text, longest, longest * 3 / 4, out};
  size_t total = 0;
  for (size_t i = 0; i < figure->charts.count; i++)
    total += chart_height(&script, figure, figure->charts.items[i]);
  write_terminal(&script, total);
  write_margins(&script, figure);
  buffer_add_text(out, "set multiplot\n");
  for (size_t i = 0, below = total; i < figure->charts.count; i++) {
    const size_t height = chart_height(&script, figure, figure->charts.items[i]);
    below -= height;
    buffer_printf(out, "\nset origin 0,%.6f\nset size 1,%.6f\n", (double)below / (double)total,
                  (double)height / (double)total);
    write_chart(&script, figure->charts.items[i]);
  }
  buffer_add_text(out, "unset multiplot\n");
}
