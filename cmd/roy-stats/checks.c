#include "checks.h"

#include <inttypes.h>

static void consider_faults(const Faults *faults, Faults *all) {
  for (size_t kind = 0; kind < MAX_FAULT_KINDS; kind++) {
    all->counts.of_kind[kind] += faults->counts.of_kind[kind];
    all->samples[kind] = all->samples[kind] ? all->samples[kind] : faults->samples[kind];
  }
}

static bool fail_for_errors(const Study *study, Error *error) {
  Faults all = {0}; // borrows the samples
  for (size_t i = 0; i < study->series.count; i++)
    for (size_t group = 0; group < study->series.items[i].groups.count; group++)
      consider_faults(&study->series.items[i].groups.items[group].faults, &all);
  const size_t kind = faults_commonest(&all.counts);
  return FAIL(error,
              "no job completed: all %" PRIu64 " gave errors, most often %s (%" PRIu64
              "), such as %s",
              study->results, study->fault_kinds.items[kind].text, all.counts.of_kind[kind],
              all.samples[kind]);
}

// What the whole study knows of one pred or number.
typedef struct {
  bool has_value;
  const char *problem;
} Finding;

static Finding find_pred(const Study *study, Span name) {
  Finding finding = {0};
  for (size_t i = 0; i < study->series.count; i++) {
    const Series *const series = &study->series.items[i];
    const size_t index = names_find(&series->preds, name);
    for (size_t group = 0; index != NAME_ABSENT && group < series->groups.count; group++) {
      const Pred *const pred = &series->groups.items[group].preds.items[index];
      finding.has_value |= pred->counts.yes + pred->counts.no > 0;
      finding.problem = finding.problem ? finding.problem : pred->problem;
    }
  }
  return finding;
}

static Finding find_number(const Study *study, size_t index) {
  Finding finding = {0};
  for (size_t i = 0; i < study->series.count; i++)
    for (size_t group = 0; group < study->series.items[i].groups.count; group++) {
      const Average *const average = &study->series.items[i].groups.items[group].averages[index];
      finding.has_value |= average->moments.count > 0;
      finding.problem = finding.problem ? finding.problem : average->problem;
    }
  return finding;
}

static bool check_named(const Study *study, const char *option, Span name, Error *error) {
  if (find_pred(study, name).has_value)
    return true;
  Suggestion suggestion = {.wrong = name};
  for (size_t i = 0; i < study->series.count; i++) {
    const Names *const preds = &study->series.items[i].preds;
    for (size_t pred = 0; pred < preds->count; pred++)
      if (!span_equal(preds->items[pred], name))
        suggestion_consider(&suggestion, preds->items[pred]);
  }
  error_set(error, "%s: no result has the pred \"%.*s\"", option, SPAN_ARGS(name));
  error_suggest(error, &suggestion);
  return false;
}

static bool check_expression(Finding finding, const char *option, const char *program,
                             Error *error) {
  return finding.has_value || FAIL(error, "%s \"%s\" has no value on any result: %s", option,
                                   program, finding.problem ? finding.problem : "it gives null");
}

static bool check_requests(const Study *study, Error *error) {
  const Settings *const settings = study->settings;
  for (size_t i = 0; i < settings->definitions.count; i++) {
    const Definition *const definition = &settings->definitions.items[i];
    if (!check_expression(find_pred(study, definition->name), "--pred", definition->program, error))
      return false;
  }
  for (size_t i = 0; i < settings->measures.count; i++)
    if (!check_expression(find_number(study, i), "--mean", settings->means.items[i], error))
      return false;
  for (size_t i = 0; i < settings->claims.count; i++)
    if (!check_named(study, "--test", settings->claims.items[i].pred, error))
      return false;
  for (size_t i = 0; i < settings->only.count; i++)
    if (!check_named(study, "--only", span_of(settings->only.items[i]), error))
      return false;
  return true;
}

bool study_check(const Study *study, Error *error) {
  const Settings *const settings = study->settings;
  if (study->results == 0 && study->other_records)
    return FAIL(error, "the input has no results, only other kinds of record");
  if (study->results == 0 && settings->compare && !settings->sides_are_files)
    return FAIL(error, "the input has no results, and \"%s\" and \"%s\" are not files",
                settings->sides[SIDE_BEFORE], settings->sides[SIDE_AFTER]);
  if (study->results == 0)
    return FAIL(error, "the input has no results");
  if (study->completed == 0)
    return fail_for_errors(study, error);
  if (study->estimate_count == 0 && (settings->width > 0 || settings->compare))
    return FAIL(error, "%s is for preds, and the results have none; define one with --pred",
                settings->compare ? "--compare" : "--width");
  return check_requests(study, error);
}
