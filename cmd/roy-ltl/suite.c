#include "roy-ltl/suite.h"

#include "core/output.h"
#include "roy-ltl/report.h"

#include <math.h>

typedef struct {
  double margin;
  Buffer json;
} Failure;

typedef struct {
  const Requirement *requirement;
  uint64_t sat, unsat, vacuous, truncated;
  double least_margin;
  ARRAY(Failure) failures; // the first, or with margins the worst
} Tally;

struct Suite {
  const LtlSettings *settings;
  Tally *tallies;
  size_t count;
  uint64_t errors;
};

Suite *suite_new(const Requirements *requirements) {
  Suite *const suite = allocate(1, sizeof *suite);
  *suite = (Suite){requirements->settings, allocate(requirements->list.count, sizeof(Tally)),
                   requirements->list.count};
  for (size_t i = 0; i < suite->count; i++)
    suite->tallies[i] = (Tally){&requirements->list.items[i], .least_margin = INFINITY};
  return suite;
}

void suite_free(Suite *suite) {
  if (!suite)
    return;
  for (size_t i = 0; i < suite->count; i++) {
    for (size_t j = 0; j < suite->tallies[i].failures.count; j++)
      buffer_free(&suite->tallies[i].failures.items[j].json);
    free(suite->tallies[i].failures.items);
  }
  free(suite->tallies);
  free(suite);
}

static void keep_failure(Tally *tally, size_t most, Span trace, const Ruling *ruling,
                         double margin) {
  size_t place = tally->failures.count;
  while (place > 0 && margin < tally->failures.items[place - 1].margin)
    place--;
  if (place >= most)
    return;
  if (tally->failures.count < most)
    PUSH(tally->failures, (Failure){0});
  Failure *const failures = tally->failures.items;
  Buffer json = failures[tally->failures.count - 1].json;
  memmove(failures + place + 1, failures + place,
          (tally->failures.count - 1 - place) * sizeof *failures);
  json.length = 0;
  put_object(&json, NULL);
  put_string(&json, "trace", trace);
  JSON_EACH(field, ruling->why)
    put_member(&json, field);
  if (ruling->robustness)
    put_json(&json, "robustness", ruling->robustness);
  end_object(&json);
  failures[place] = (Failure){margin, json};
}

void suite_add(Suite *suite, Span trace, const Ruling *rulings) {
  suite->errors += !rulings;
  for (size_t i = 0; rulings && i < suite->count; i++) {
    Tally *const tally = &suite->tallies[i];
    const Ruling *const ruling = &rulings[i];
    const bool holds = json_is(ruling->verdict, JSON_TRUE);
    double margin = 0;
    json_number(ruling->robustness, &margin);
    tally->sat += holds;
    tally->unsat += !holds;
    tally->vacuous += ruling->vacuous;
    tally->truncated += ruling->truncated;
    tally->least_margin = fmin(tally->least_margin, margin);
    if (!holds)
      keep_failure(tally, (size_t)suite->settings->examples, trace, ruling, margin);
  }
}

// A trace that could not be judged might have been the one to decide.
static void put_claim(Buffer *out, const char *key, bool settled, bool value) {
  if (settled)
    put_boolean(out, key, value);
  else
    put_null(out, key);
}

static bool write_tally(const Suite *suite, const Tally *tally, Records *records, Error *error) {
  Buffer *const out = record_begin(records, "suite");
  put_string(out, "pred", tally->requirement->name);
  put_unsigned(out, "sat", tally->sat);
  put_unsigned(out, "unsat", tally->unsat);
  put_claim(out, "satisfiable", tally->sat || !suite->errors, tally->sat > 0);
  put_claim(out, "valid", tally->unsat || !suite->errors, tally->sat && !tally->unsat);
  put_unsigned(out, "errors", suite->errors);
  put_unsigned(out, "vacuous", tally->vacuous);
  put_unsigned(out, "truncated", tally->truncated);
  if (suite->settings->robustness && tally->sat + tally->unsat)
    put_number(out, "robustness", tally->least_margin);
  put_string(out, "formula", tally->requirement->text);
  put_string(out, "comment", tally->requirement->comment);
  put_array(out, "failures");
  for (size_t i = 0; i < tally->failures.count; i++)
    put_raw(out, NULL, buffer_span(&tally->failures.items[i].json));
  end_array(out);
  return record_end(records, error);
}

static int worst_first(const void *left, const void *right) {
  const Tally *const a = left, *const b = right;
  if (a->unsat != b->unsat)
    return a->unsat > b->unsat ? -1 : 1;
  const uint64_t a_flags = a->vacuous + a->truncated, b_flags = b->vacuous + b->truncated;
  if (a_flags != b_flags)
    return a_flags > b_flags ? -1 : 1;
  return a->requirement < b->requirement ? -1 : 1;
}

bool suite_write(Suite *suite, Format format, Error *error) {
  const char *const columns[] = {"pred",
                                 "sat",
                                 "unsat",
                                 "satisfiable",
                                 "valid",
                                 "errors",
                                 "vacuous",
                                 "truncated",
                                 "formula",
                                 "comment",
                                 suite->settings->robustness ? "robustness" : NULL,
                                 NULL};
  Records records = {format, columns, report_requirement};
  if (format == FORMAT_TEXT) {
    qsort(suite->tallies, suite->count, sizeof *suite->tallies, worst_first);
    size_t failing = 0;
    while (failing < suite->count && suite->tallies[failing].unsat)
      failing++;
    report_heading(output_buffer(), failing, suite->count,
                   suite->tallies[0].sat + suite->tallies[0].unsat, suite->errors);
  }
  bool written = true;
  for (size_t i = 0; written && i < suite->count; i++)
    written = write_tally(suite, &suite->tallies[i], &records, error);
  records_free(&records);
  return written;
}
