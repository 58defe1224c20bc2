#include "report.h"

#include "checks.h"
#include "compare.h"
#include "estimates.h"
#include "phrases.h"
#include "why/why.h"

#include "core/number.h"
#include "core/text.h"

#include <inttypes.h>

// The CSV view has the columns of every kind of record that the options ask for.
static Texts csv_columns(const Settings *settings) {
  const bool stops = settings_have_rules(settings);
  const struct {
    bool wanted;
    const char *names[10];
  } sets[] = {
      {true, {"kind", "experiment", "version", "spec"}},
      {settings->by.count > 0, {"group"}},
      {settings->sides_are_files, {"file"}},
      {true, {"pred", "n", "k", "errors", "p", "lo", "hi", "confidence"}},
      {true, {"seen", "of", "vacuous", "truncated"}},
      {settings->claims.count > 0, {"claim"}},
      {settings->claims.count > 0 || settings->compare, {"verdict"}},
      {stops, {"stopped"}},
      {stops || settings->measures.count > 0, {"method"}},
      {settings->measures.count > 0, {"expression", "mean", "sd", "min", "max"}},
      {settings->measures.count > 0,
       {"quantiles.p01", "quantiles.p05", "quantiles.p25", "quantiles.median", "quantiles.p75",
        "quantiles.p95", "quantiles.p99"}},
      {settings->why, {"status", "input", "level", "coef", "se", "importance", "note"}},
      {settings->why, {"rule", "share", "captures"}},
      {settings->compare, {"difference", "paired", "before.p", "after.p"}},
  };
  Texts columns = {0};
  for (size_t i = 0; i < LENGTH(sets); i++)
    for (const char *const *name = sets[i].names; sets[i].wanted && *name; name++)
      PUSH(columns, *name);
  PUSH(columns, NULL);
  return columns;
}

// Groups come in the order of their values, numbers first.
static int by_key(const void *a, const void *b) {
  const Span first = ((const Subject *)a)->key, second = ((const Subject *)b)->key;
  double x = 0, y = 0;
  const bool first_is_number = number_parse(first, &x), second_is_number = number_parse(second, &y);
  if (first_is_number != second_is_number)
    return first_is_number ? -1 : 1;
  return first_is_number && x != y ? (x > y) - (x < y) : span_compare(first, second);
}

static bool write_group(Writer *writer, Subject subject, Error *error) {
  view_fit(&writer->view, &subject.series->preds, &subject.group->inputs, subject.group->results);
  return write_estimates(writer, subject, error) && write_tests(writer, subject, error) &&
         write_means(writer, subject, error) &&
         (!writer->study->settings->why || write_why(writer, subject, error));
}

static void note_fragment(const Writer *writer, const Series *series) {
  verdicts_add(writer->verdicts, VERDICT_UNDECIDED);
  if (writer->records.format == FORMAT_TEXT)
    return;
  Buffer counts = {0};
  add_share(&counts, series->arrived, series->planned);
  report("%s: only %s planned results", series->experiment.plain, buffer_string(&counts));
  buffer_free(&counts);
}

static bool write_series(Writer *writer, const Series *series, Error *error) {
  if (series_is_fragment(series))
    note_fragment(writer, series);
  Subject *const subjects = allocate(series->groups.count, sizeof *subjects);
  for (size_t i = 0; i < series->groups.count; i++)
    subjects[i] = subject_at(series, i);
  qsort(subjects, series->groups.count, sizeof *subjects, by_key);
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < series->groups.count; i++)
    succeeded = write_group(writer, subjects[i], error);
  free(subjects);
  return succeeded;
}

// The text view shows a specification's hash only where it tells two series apart.
static bool specs_matter(const Study *study) {
  Names seen = {0};
  Buffer key = {0};
  for (size_t i = 0; i < study->series.count; i++) {
    const Series *const series = &study->series.items[i];
    key.length = 0;
    buffer_printf(&key, "%d %s %s", series->side, series->experiment.json, series->version.json);
    names_add(&seen, buffer_span(&key));
  }
  const bool matter = seen.count < study->series.count;
  names_free(&seen);
  buffer_free(&key);
  return matter;
}

static bool write_all_records(Writer *writer, const Matches *matches, Error *error) {
  const Study *const study = writer->study;
  if (study->other_records)
    report("passed over %" PRIu64 " records that are not results", study->other_records);
  if (matches->unmatched) {
    report("--compare: %zu of the groups have no counterpart on the other side",
           matches->unmatched);
    verdicts_add(writer->verdicts, VERDICT_UNDECIDED);
  }
  for (size_t i = 0; i < study->series.count; i++)
    if (!write_series(writer, &study->series.items[i], error))
      return false;
  for (size_t i = 0; i < matches->found.count; i++)
    if (!write_comparisons(writer, &matches->found.items[i], error))
      return false;
  return true;
}

bool report_study(const Study *study, Verdicts *verdicts, Error *error) {
  const Settings *const settings = study->settings;
  const Texts columns = csv_columns(settings);
  Writer writer = {
      .study = study, .verdicts = verdicts, .view = {.show_spec = specs_matter(study)}};
  writer.records =
      (Records){format_resolve(settings->format), columns.items, view_describe, &writer.view};
  Matches matches = {0};
  const bool succeeded = study_check(study, error) &&
                         (!settings->compare || matches_find(study, &matches, error)) &&
                         write_all_records(&writer, &matches, error);
  free(matches.found.items);
  free((void *)columns.items);
  records_free(&writer.records);
  view_free(&writer.view);
  return succeeded;
}
