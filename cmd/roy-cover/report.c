#include "roy-cover/report.h"

#include "core/text.h"

enum { BAR_WIDTH = 20 };

static void add_spaces(Buffer *out, size_t used, size_t width) {
  buffer_printf(out, "%*s", used < width ? (int)(width - used) : 0, "");
}

static uint64_t count_in(const Json *record, const char *key) {
  uint64_t count = 0;
  json_unsigned(json_get(record, key), &count);
  return count;
}

static size_t width_of_count(uint64_t count) {
  Buffer text = {0};
  text_add_count(&text, count);
  const size_t width = text.length;
  buffer_free(&text);
  return width;
}

static void add_count(Buffer *out, uint64_t count, size_t width) {
  add_spaces(out, width_of_count(count), width);
  text_add_count(out, count);
}

static void add_counted(Buffer *out, uint64_t count, const char *noun) {
  text_add_count(out, count);
  buffer_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

static void describe_heading(const Json *record, Buffer *out) {
  text_style(out, STYLE_BOLD);
  if (json_is(json_get(record, "trace"), JSON_STRING))
    text_add_json(out, json_get(record, "trace"));
  else
    add_counted(out, count_in(record, "traces"), "trace");
  text_style(out, STYLE_PLAIN);
  if (json_get(record, "where")) {
    buffer_add_text(out, ", where ");
    text_add_json(out, json_get(record, "where"));
  }
  if (count_in(record, "errors")) {
    buffer_add_text(out, ", leaving out ");
    add_counted(out, count_in(record, "errors"), "bad trace");
  }
  buffer_add_char(out, '\n');
}

// Only none is shown as 0.0%, and only all as 100.0%.
static void describe_portion(uint64_t covered, uint64_t total, Buffer *out) {
  const double percent = 100 * (double)covered / (double)total;
  if (covered && percent < 0.05)
    buffer_add_text(out, "   <0.1%  ");
  else if (covered < total && percent >= 99.95)
    buffer_add_text(out, "  >99.9%  ");
  else
    buffer_printf(out, "  %5.1f%%  ", percent);
  for (int i = 0; i < BAR_WIDTH; i++)
    buffer_add_char(out, 100.0 * (i + 1) <= percent * BAR_WIDTH ? '#' : '.');
}

static void describe_coverage(Report *report, const Json *record, Buffer *out) {
  if (report->needs_heading)
    describe_heading(record, out);
  report->needs_heading = false;
  const Span name = json_string(json_get(record, "area"));
  const uint64_t covered = count_in(record, "covered"), total = count_in(record, "total");
  buffer_add_text(out, "  ");
  text_add(out, name);
  add_spaces(out, text_width(name), report->name_width + 2);
  add_count(out, covered, report->count_width);
  buffer_add_text(out, " of ");
  add_count(out, total, report->count_width);
  buffer_add_text(out, " voxels");
  if (total)
    describe_portion(covered, total, out);
  else
    buffer_add_text(out, "  the area is empty");
  if (json_is(json_get(record, "verdict"), JSON_FALSE)) {
    text_style(out, STYLE_RED);
    buffer_printf(out, "  below %g%%", 100 * report->settings->least);
    text_style(out, STYLE_PLAIN);
  }
  buffer_add_char(out, '\n');
}

static void describe_voxel(const Json *record, Buffer *out) {
  buffer_printf(out, "    (%.*s, %.*s, %.*s)  ", SPAN_ARGS(json_get(record, "x")->text),
                SPAN_ARGS(json_get(record, "y")->text), SPAN_ARGS(json_get(record, "z")->text));
  add_counted(out, count_in(record, "visits"), "visit");
  buffer_add_char(out, '\n');
}

static void describe(void *context, const Json *record, Buffer *out) {
  if (json_get(record, "visits"))
    describe_voxel(record, out);
  else
    describe_coverage(context, record, out);
}

void report_start(Report *report, const CoverSettings *settings, Verdicts *verdicts) {
  static const char *const plain[] = {"area", "trace", "covered", "total", "portion", NULL};
  static const char *const judged[] = {"area",    "trace",   "covered", "total",
                                       "portion", "verdict", NULL};
  static const char *const voxels[] = {"area", "trace", "x", "y", "z", "visits", NULL};
  const char *const *const columns = settings->voxels ? voxels : settings->judges ? judged : plain;
  *report = (Report){settings, verdicts,
                     .records = {format_resolve(settings->format), columns, describe, report}};
}

static Buffer *begin(Report *report, const char *kind, const Coverage *coverage, Scope scope) {
  Buffer *const out = record_begin(&report->records, kind);
  put_string(out, "area", area_name(coverage->area));
  if (scope.trace)
    put_string(out, "trace", *scope.trace);
  else
    put_null(out, "trace");
  return out;
}

static Verdict judge(const Report *report, const Coverage *coverage) {
  if (!area_voxels(coverage->area))
    return VERDICT_UNDECIDED;
  return coverage_portion(coverage) >= report->settings->least ? VERDICT_TRUE : VERDICT_FALSE;
}

static bool write_coverage(Report *report, const Coverage *coverage, Scope scope, Error *error) {
  const CoverSettings *const settings = report->settings;
  Buffer *const out = begin(report, "coverage", coverage, scope);
  const uint64_t total = area_voxels(coverage->area);
  put_unsigned(out, "covered", coverage->covered);
  put_unsigned(out, "total", total);
  if (total)
    put_number(out, "portion", coverage_portion(coverage));
  else
    put_null(out, "portion");
  if (settings->judges && total)
    put_boolean(out, "verdict", judge(report, coverage) == VERDICT_TRUE);
  else if (settings->judges)
    put_null(out, "verdict");
  if (settings->where)
    put_text(out, "where", settings->where);
  if (!scope.trace) {
    put_unsigned(out, "traces", scope.traces);
    put_unsigned(out, "errors", scope.errors);
  }
  return record_end(&report->records, error);
}

static int compare_voxels(const void *first, const void *second) {
  const VoxelVisits *const a = first, *const b = second;
  for (int axis = 0; axis < AXES; axis++)
    if (a->index[axis] != b->index[axis])
      return a->index[axis] < b->index[axis] ? -1 : 1;
  return 0;
}

static bool write_voxel(Report *report, const Coverage *coverage, const VoxelVisits *voxel,
                        Scope scope, Error *error) {
  static const char *const names[AXES] = {"x", "y", "z"};
  const Grid *const grid = area_grid(coverage->area);
  Buffer *const out = begin(report, "voxel", coverage, scope);
  for (int axis = 0; axis < AXES; axis++)
    put_number(out, names[axis], grid_face(&grid->axes[axis], voxel->index[axis]));
  put_array(out, "size");
  for (int axis = 0; axis < AXES; axis++)
    put_number(out, NULL, grid->axes[axis].near_size);
  end_array(out);
  put_unsigned(out, "visits", voxel->visits);
  return record_end(&report->records, error);
}

static bool write_voxels(Report *report, const Coverage *coverage, Scope scope, Error *error) {
  VoxelVisits *const voxels = allocate(coverage->covered + 1, sizeof *voxels);
  size_t count = 0;
  for (size_t i = 0; i < coverage->slot_count; i++)
    if (coverage->slots[i].visits)
      voxels[count++] = coverage->slots[i];
  qsort(voxels, count, sizeof *voxels, compare_voxels);
  bool written = true;
  for (size_t i = 0; i < count && written; i++)
    written = write_voxel(report, coverage, &voxels[i], scope, error);
  free(voxels);
  return written;
}

static void measure_widths(Report *report, const Coverage *coverages, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const size_t name = text_width(area_name(coverages[i].area));
    const size_t total = width_of_count(area_voxels(coverages[i].area));
    report->name_width = name > report->name_width ? name : report->name_width;
    report->count_width = total > report->count_width ? total : report->count_width;
  }
}

bool report_coverages(Report *report, const Coverage *coverages, size_t count, Scope scope,
                      Error *error) {
  const CoverSettings *const settings = report->settings;
  // A CSV file holds one table.
  const bool only_voxels = settings->voxels && report->records.format == FORMAT_CSV;
  if (!report->count_width)
    measure_widths(report, coverages, count);
  report->needs_heading = true;
  for (size_t i = 0; i < count; i++) {
    if (settings->judges)
      verdicts_add(report->verdicts, judge(report, &coverages[i]));
    if ((!only_voxels && !write_coverage(report, &coverages[i], scope, error)) ||
        (settings->voxels && !write_voxels(report, &coverages[i], scope, error)))
      return false;
  }
  return true;
}

void report_free(Report *report) { records_free(&report->records); }
