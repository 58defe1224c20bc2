// Task dates: a row for each transition, a box at each of its dates, and overlaps joined.
#include "roy-plot/view.h"

#include <math.h>

enum { LEAST_DATES = 20, USUAL_DATES = 100, MOST_DATES = 1000 };

typedef struct {
  size_t transition, task;
  double offset, period;
} Progression;

typedef struct {
  size_t a, b;
  double date;
} Overlap;

typedef struct {
  Names transitions, tasks;
  ARRAY(Progression) progressions;
  ARRAY(Overlap) overlaps;
} Timeline;

static size_t transition_at(Timeline *timeline, const Json *record, const char *key) {
  return names_add(&timeline->transitions, json_string(json_get(record, key)));
}

static bool is_date(double value) { return value >= 0 && value < 0x1p53 && value == floor(value); }

static bool take(void *state, const Choices *choices, const Json *record, Error *error) {
  (void)choices;
  Timeline *const timeline = state;
  const Json *const dates = json_get(record, "dates");
  if (!json_is(dates, JSON_ARRAY)) {
    const size_t a = transition_at(timeline, record, "a");
    PUSH(timeline->overlaps,
         (Overlap){a, transition_at(timeline, record, "b"), number_at(record, "date")});
    return is_date(number_at(record, "date")) ||
           FAIL(error, "the record needs \"dates\" or a \"date\"");
  }
  Progression progression = {transition_at(timeline, record, "transition"),
                             names_add(&timeline->tasks, json_string(json_get(record, "task")))};
  JSON_EACH(item, dates) {
    progression.offset = number_at(item, "offset");
    progression.period = number_at(item, "period");
    if (!is_date(progression.offset) || !is_date(progression.period))
      return FAIL(error, "dates need a whole \"offset\" and \"period\"");
    PUSH(timeline->progressions, progression);
  }
  return true;
}

// Far enough to show each pattern twice, or else the dates around the first overlap.
static void choose_window(const Timeline *timeline, const Choices *choices, double *first,
                          double *last) {
  double wanted = LEAST_DATES;
  for (size_t i = 0; i < timeline->progressions.count; i++)
    wanted = fmax(wanted, timeline->progressions.items[i].offset +
                              2 * timeline->progressions.items[i].period);
  double earliest = timeline->overlaps.count ? INFINITY : 0;
  for (size_t i = 0; i < timeline->overlaps.count; i++) {
    wanted = fmax(wanted, timeline->overlaps.items[i].date + 3);
    earliest = fmin(earliest, timeline->overlaps.items[i].date);
  }
  const double focus = isnan(choices->until) ? earliest : choices->until;
  *first = !isnan(choices->from)  ? ceil(choices->from)
           : focus <= USUAL_DATES ? 0
                                  : floor(focus) - 0.5 * USUAL_DATES;
  *last = !isnan(choices->until) ? choices->until
                                 : fmin(fmax(wanted, *first + LEAST_DATES), *first + USUAL_DATES);
}

// If there are too many, those that overlap come first.
static void choose_rows(const Timeline *timeline, Chart *chart) {
  Names *const rows = &chart->y.categories;
  const Span *const names = timeline->transitions.items;
  const size_t shown = title_limit(&chart->title, timeline->transitions.count, MOST_ROWS);
  for (size_t i = 0; shown < timeline->transitions.count && i < timeline->overlaps.count &&
                     rows->count + 1 < shown;
       i++) {
    names_add(rows, names[timeline->overlaps.items[i].a]);
    names_add(rows, names[timeline->overlaps.items[i].b]);
  }
  for (size_t i = 0; rows->count < shown; i++)
    names_add(rows, names[i]);
  chart_read_downwards(chart);
}

static double row_of(const Timeline *timeline, const Chart *chart, size_t transition) {
  const size_t row = names_find(&chart->y.categories, timeline->transitions.items[transition]);
  return row == NAME_ABSENT ? NAN : (double)row;
}

static void draw_dates(const Timeline *timeline, Chart *chart, double first, double last) {
  static const size_t light_inks[] = {4, 1, 2, 3}; // on which a cross stands out
  for (size_t task = 0; task < timeline->tasks.count; task++)
    chart_add_series(chart, timeline->tasks.items[task], DRAW_BOXES,
                     light_inks[task % LENGTH(light_inks)], MARKER_DOT);
  chart_shorten_paths(chart, timeline->tasks.count);
  for (size_t i = 0; i < timeline->progressions.count; i++) {
    const Progression one = timeline->progressions.items[i];
    const double row = row_of(timeline, chart, one.transition);
    const double period = one.period > 0 ? one.period : 0x1p54;
    const double start = one.offset + fmax(0, ceil((first - one.offset) / period)) * period;
    for (int lap = 0; !isnan(row) && lap <= MOST_DATES && start + lap * period <= last; lap++)
      series_add(chart->series.items[one.task], (Datum){start + lap * period, row, 0.4, 0.3});
  }
}

static void draw_overlaps(const Timeline *timeline, Chart *chart) {
  Series *const links = chart_add_series(chart, span_of(""), DRAW_LINE, INK_ALERT, MARKER_DOT);
  Series *const marks =
      chart_add_series(chart, span_of("first overlap"), DRAW_POINTS, INK_ALERT, MARKER_CROSS);
  for (size_t i = 0; i < timeline->overlaps.count && i < MOST_ROWS; i++) {
    const Overlap overlap = timeline->overlaps.items[i];
    const Datum ends[] = {{overlap.date, row_of(timeline, chart, overlap.a)},
                          {overlap.date, row_of(timeline, chart, overlap.b)}};
    for (size_t end = 0; end < LENGTH(ends); end++) {
      series_add(links, ends[end]);
      series_add(marks, ends[end]);
    }
    series_add(links, (Datum){overlap.date, NAN});
  }
}

static bool draw(void *state, const Choices *choices, Figure *figure, Error *error) {
  const Timeline *const timeline = state;
  if (timeline->transitions.count == 0)
    return true;
  double first;
  double last;
  choose_window(timeline, choices, &first, &last);
  if (last - first > MOST_DATES)
    return FAIL(error, "a timeline can show at most %d dates", MOST_DATES);
  Chart *const chart = figure_add_chart(figure, span_of("When each transition can be active"),
                                        span_of("date"), span_of(""));
  scale_fix(&chart->x, first - 0.6, last + 0.6);
  choose_rows(timeline, chart);
  draw_dates(timeline, chart, first, last);
  draw_overlaps(timeline, chart);
  return true;
}

static void release(void *state) {
  Timeline *const timeline = state;
  names_free(&timeline->transitions);
  names_free(&timeline->tasks);
  free(timeline->progressions.items);
  free(timeline->overlaps.items);
}

const View timeline_view = {"timeline", "dates overlap", sizeof(Timeline), take, draw, release};
