#include "roy-cover/cover.h"

#include "core/progress.h"
#include "logic/condition.h"
#include "roy-cover/atlas.h"
#include "trace/trace.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
  const CoverSettings *settings;
  Areas *areas;
  Condition *where;
  ARRAY(Coverage) totals; // one for each area that was asked for
  Atlas atlas;
  Scope scope;
  Report report;
} Cover;

// A trace's visits are kept apart until it has proved good.
typedef struct {
  Coverage *coverages;
  ConditionRun *where;
  bool failed; // by --where, with this fault
  Error fault;
} Walk;

static void begin_walk(void *context, Trace *trace) {
  const Cover *const cover = context;
  Walk *const walk = trace->state = allocate(1, sizeof *walk);
  walk->coverages = allocate(cover->totals.count, sizeof *walk->coverages);
  for (size_t i = 0; i < cover->totals.count; i++)
    walk->coverages[i].area = cover->totals.items[i].area;
  walk->where = cover->where ? condition_run_new(cover->where) : NULL;
}

static void free_walk(void *context, Trace *trace) {
  const Cover *const cover = context;
  Walk *const walk = trace->state;
  for (size_t i = 0; i < cover->totals.count; i++)
    coverage_free(&walk->coverages[i]);
  condition_run_free(walk->where);
  free(walk->coverages);
  free(walk);
}

static bool take_rows(void *context, Trace *trace, const Rows *rows, Error *error) {
  (void)error;
  const Cover *const cover = context;
  Walk *const walk = trace->state;
  bool holds[MAX_BATCH_ROWS];
  memset(holds, true, rows->count);
  if (walk->where && !walk->failed)
    walk->failed = !condition_run_rows(walk->where, trace, rows, holds, &walk->fault);
  for (size_t row = 0; row < rows->count && !walk->failed; row++)
    if (holds[row])
      atlas_visit(&cover->atlas, walk->coverages, rows_position(rows, row));
  if (progress_due())
    progress_show("%s: %" PRIu64 " rows", trace->file, trace->rows);
  return true;
}

static bool end_walk(void *context, Trace *trace, const Error *fault, Error *error) {
  Cover *const cover = context;
  const Walk *const walk = trace->state;
  fault = walk->failed ? &walk->fault : fault;
  bool written = true;
  cover->scope.errors += fault != NULL;
  cover->scope.traces += fault == NULL;
  if (fault)
    report("%s", fault->message);
  else if (cover->settings->each)
    written = report_coverages(&cover->report, walk->coverages, cover->totals.count,
                               (Scope){.trace = &trace->name}, error);
  else
    for (size_t i = 0; i < cover->totals.count; i++)
      coverage_merge(&cover->totals.items[i], &walk->coverages[i]);
  free_walk(cover, trace);
  return written;
}

static bool choose_areas(Cover *cover, Error *error) {
  const Texts *const names = &cover->settings->areas;
  const size_t count = names->count ? names->count : areas_count(cover->areas);
  for (size_t i = 0; i < count; i++) {
    const Area *const area = names->count
                                 ? areas_find(cover->areas, span_of(names->items[i]), error)
                                 : areas_at(cover->areas, i);
    if (!area)
      return false;
    PUSH(cover->totals, (Coverage){.area = area});
  }
  cover->atlas = atlas_of(cover->totals.items, count);
  return count || FAIL(error, "%s: there are no areas in it", cover->settings->trace.areas);
}

static bool prepare(Cover *cover, TraceQuery *query, Error *error) {
  const CoverSettings *const settings = cover->settings;
  if (!settings->trace.areas)
    return FAIL(error, "give a file of areas with -a");
  if (cover->report.verdicts->gate && !settings->judges)
    return FAIL(error, "--exit-status needs a verdict; give --at-least PORTION");
  if (!trace_settings_check(&settings->trace, error))
    return false;
  cover->areas = areas_read(&settings->trace, error);
  if (!cover->areas || !choose_areas(cover, error))
    return false;
  if (settings->where) {
    cover->where =
        condition_compile(span_of(settings->where), cover->areas, settings->trace.time, error);
    if (!cover->where) {
      error_prefix(error, "--where: ");
      return false;
    }
    condition_query(cover->where, query);
  }
  query->needs_position = true;
  return true;
}

static bool measure(Cover *cover, Error *error) {
  const CoverSettings *const settings = cover->settings;
  TraceQuery query = {.settings = &settings->trace};
  if (!prepare(cover, &query, error))
    return false;
  const TraceSink sink = {cover, begin_walk, take_rows, end_walk, free_walk};
  for (size_t i = 0; i < settings->files.count; i++)
    if (!trace_read_file(settings->files.items[i], &query, &sink, error))
      return false;
  if (!cover->scope.traces)
    return cover->scope.errors || FAIL(error, "no result in the input has completed");
  return settings->each || report_coverages(&cover->report, cover->totals.items,
                                            cover->totals.count, cover->scope, error);
}

bool cover_run(const CoverSettings *settings, Verdicts *verdicts, Error *error) {
  Cover cover = {.settings = settings};
  report_start(&cover.report, settings, verdicts);
  const bool measured = measure(&cover, error);
  verdicts->any_fault |= cover.scope.errors > 0;
  for (size_t i = 0; i < cover.totals.count; i++)
    coverage_free(&cover.totals.items[i]);
  free(cover.totals.items);
  free(cover.atlas.items);
  condition_free(cover.where);
  areas_free(cover.areas);
  report_free(&cover.report);
  return measured;
}

void cover_print_areas(void *context) {
  const CoverSettings *const settings = context;
  Error ignored;
  Areas *const areas = areas_read(&settings->trace, &ignored);
  for (size_t i = 0; areas && i < areas_count(areas); i++)
    printf("%.*s\n", SPAN_ARGS(area_name(areas_at(areas, i))));
  areas_free(areas);
}
