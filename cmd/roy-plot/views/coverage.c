// Coverage: a heat map of each area's visits, seen along its thinnest axis; or, without voxel
// records, a bar for each area.
#include "roy-plot/heat.h"
#include "roy-plot/view.h"

#include <math.h>

enum { MOST_CELLS = 64 };

typedef struct {
  size_t area;
  double corner[AXES], size[AXES];
  double visits;
} Voxel;

typedef struct {
  Names areas, bars;
  ARRAY(Voxel) voxels;
  ARRAY(double) portions; // by bar
} Coverage;

static const char *const axis_names[AXES] = {"x", "y", "z"};

static bool take_voxel(Coverage *coverage, Span area, const Json *record, Error *error) {
  Voxel voxel = {names_add(&coverage->areas, area), .visits = number_at(record, "visits")};
  const Json *const size = json_get(record, "size");
  bool valid = isfinite(voxel.visits) && json_is(size, JSON_ARRAY) && size->size == AXES + 1;
  for (size_t axis = 0; valid && axis < AXES; axis++) {
    voxel.corner[axis] = number_at(record, axis_names[axis]);
    valid = json_number(&size[axis + 1], &voxel.size[axis]) &&
            isfinite(voxel.corner[axis] + voxel.size[axis]) && voxel.size[axis] > 0;
  }
  PUSH(coverage->voxels, voxel);
  return valid ||
         FAIL(error, "a voxel needs numbers in \"x\", \"y\", \"z\", \"size\" and \"visits\"");
}

static bool take(void *state, const Choices *choices, const Json *record, Error *error) {
  (void)choices;
  Coverage *const coverage = state;
  const Span area = json_string(json_get(record, "area"));
  if (span_is(json_string(json_get(record, "kind")), "voxel"))
    return take_voxel(coverage, area, record, error);
  const Span trace = json_string(json_get(record, "trace"));
  Buffer name = {0};
  buffer_printf(&name, "%.*s%s%.*s", SPAN_ARGS(area), trace.length ? ", " : "", SPAN_ARGS(trace));
  if (names_add(&coverage->bars, buffer_span(&name)) == coverage->portions.count)
    PUSH(coverage->portions, fmax(0, number_at(record, "portion")));
  buffer_free(&name);
  return true;
}

static void draw_area(const Coverage *coverage, size_t area, Figure *figure) {
  double low[AXES] = {INFINITY, INFINITY, INFINITY};
  double high[AXES] = {-INFINITY, -INFINITY, -INFINITY};
  double size[AXES] = {0};
  const Voxel *const end = coverage->voxels.items + coverage->voxels.count;
  for (const Voxel *voxel = coverage->voxels.items; voxel < end; voxel++)
    for (size_t axis = 0; voxel->area == area && axis < AXES; axis++) {
      low[axis] = fmin(low[axis], voxel->corner[axis]);
      high[axis] = fmax(high[axis], voxel->corner[axis] + voxel->size[axis]);
      size[axis] = voxel->size[axis];
    }
  size_t thinnest = AXIS_Y;
  for (size_t axis = 0; axis < AXES; axis++)
    if ((high[axis] - low[axis]) / size[axis] + 0.5 <
        (high[thinnest] - low[thinnest]) / size[thinnest])
      thinnest = axis;
  const size_t x = thinnest == AXIS_X ? AXIS_Z : AXIS_X;
  const size_t y = thinnest == AXIS_Y ? AXIS_Z : AXIS_Y;

  Heat heat = heat_new(cuts_between(low[x], high[x], size[x], MOST_CELLS),
                       cuts_between(low[y], high[y], size[y], MOST_CELLS));
  for (const Voxel *voxel = coverage->voxels.items; voxel < end; voxel++)
    if (voxel->area == area)
      heat_add(&heat, voxel->corner[x] + size[x] / 2, voxel->corner[y] + size[y] / 2,
               voxel->visits);
  Chart *const chart = figure_add_chart(figure, span_of("Visits to "), span_of(axis_names[x]),
                                        span_of(axis_names[y]));
  buffer_add(&chart->title, coverage->areas.items[area]);
  chart->is_square = true;
  heat_draw_counts(&heat, chart);
}

static void draw_bars(const Coverage *coverage, Figure *figure) {
  Chart *const chart = figure_add_chart(figure, span_of("Coverage"),
                                        span_of("portion of voxels visited"), span_of(""));
  Series *const bars = chart_add_series(chart, span_of(""), DRAW_BOXES, 0, MARKER_DOT);
  const size_t shown = title_limit(&chart->title, coverage->bars.count, MOST_ROWS);
  for (size_t i = 0; i < shown; i++) {
    const double half = coverage->portions.items[i] / 2;
    series_add(bars, (Datum){half, (double)names_add(&chart->y.categories, coverage->bars.items[i]),
                             half, 0.35});
  }
  scale_fix(&chart->x, 0, 1);
  chart_read_downwards(chart);
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  (void)choices;
  const Coverage *const coverage = state;
  if (coverage->areas.count > MOST_CHARTS)
    return FAIL(error, "%zu areas are too many for one picture; choose with roy-cover --area",
                coverage->areas.count);
  for (size_t area = 0; area < coverage->areas.count; area++)
    draw_area(coverage, area, figure);
  if (coverage->areas.count == 0 && coverage->bars.count)
    draw_bars(coverage, figure);
  return true;
}

static void release(void *state) {
  Coverage *const coverage = state;
  names_free(&coverage->areas);
  names_free(&coverage->bars);
  free(coverage->voxels.items);
  free(coverage->portions.items);
}

const View coverage_view = {"coverage", "voxel coverage", sizeof(Coverage), take, draw, release};
