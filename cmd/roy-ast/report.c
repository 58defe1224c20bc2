#include "report.h"

#include "core/number.h"
#include "core/output.h"
#include "core/text.h"

#include <math.h>

enum { SEEDS_SHOWN = 4 };

static double number_at(const Json *record, const char *key) {
  double number = NAN;
  json_number(json_get(record, key), &number);
  return number;
}

static void describe_path(void *context, const Json *record, Buffer *out) {
  (void)context;
  const Json *const rank = json_get(record, "rank");
  const Json *const seeds = json_get(record, "seeds");
  const bool event = json_is(json_get(record, "event"), JSON_TRUE);
  const double number = number_at(record, rank ? "rank" : "sample");
  if (number == 1) {
    text_style(out, STYLE_BOLD);
    buffer_printf(out, "%6s  %-5s  %12s  %5s  seeds", rank ? "rank" : "sample", "event", "reward",
                  "steps");
    text_style(out, STYLE_PLAIN);
    buffer_add_char(out, '\n');
  }
  buffer_printf(out, "%6.0f  ", number);
  text_style(out, event ? STYLE_RED : STYLE_PLAIN);
  buffer_printf(out, "%-5s", event ? "yes" : "no");
  text_style(out, STYLE_PLAIN);
  buffer_printf(out, "  %12.6g  %5u ", number_at(record, "reward"), seeds->count);
  for (uint32_t i = 0; i < seeds->count && i < SEEDS_SHOWN; i++)
    buffer_printf(out, " %.*s", SPAN_ARGS(seeds[1 + i].text));
  buffer_add_text(out, seeds->count > SEEDS_SHOWN ? " ...\n" : "\n");
}

Records sample_records(Format format) {
  static const char *const COLUMNS[] = {"sample", "event",    "reward", "dist",
                                        "seeds",  "q_values", "seed",   NULL};
  return (Records){.format = format_resolve(format), .columns = COLUMNS, .describe = describe_path};
}

static void put_path(Buffer *out, const Path *path) {
  put_boolean(out, "event", path->event);
  put_number(out, "reward", path->reward);
  seeds_put(out, &path->seeds);
  put_array(out, "q_values");
  for (size_t i = 0; i < path->seeds.count; i++)
    put_number(out, NULL, path->returns[i]);
  end_array(out);
  if (!isnan(path->dist))
    put_number(out, "dist", path->dist);
}

bool report_sample(Records *records, const Episode *episode, uint64_t number, uint64_t seed,
                   Error *error) {
  Buffer *const out = record_begin(records, "path");
  Path *const path = path_new(episode);
  put_unsigned(out, "sample", number);
  put_path(out, path);
  put_unsigned(out, "seed", seed);
  path_free(path);
  return record_end(records, error);
}

static void add_effort(Buffer *out, uint64_t steps, uint64_t seed) {
  text_add_count(out, steps);
  buffer_add_text(out, " steps, --seed ");
  buffer_add_unsigned(out, seed);
  buffer_add_char(out, '\n');
}

bool report_paths(const Runner *runner, const char *method, Format format, Error *error) {
  static const char *const COLUMNS[] = {"rank",     "event",  "reward", "dist",       "seeds",
                                        "q_values", "method", "seed",   "steps_used", NULL};
  Records records = {
      .format = format_resolve(format), .columns = COLUMNS, .describe = describe_path};
  const Ranking *const paths = &runner->best.paths;
  bool written = true;
  for (size_t i = 0; written && i < paths->count; i++) {
    Buffer *const out = record_begin(&records, "path");
    put_unsigned(out, "rank", i + 1);
    put_path(out, paths->items[i]);
    put_text(out, "method", method);
    put_unsigned(out, "seed", runner->seed);
    put_unsigned(out, "steps_used", runner->spent);
    written = record_end(&records, error);
  }
  if (written && paths->count && records.format == FORMAT_TEXT) {
    buffer_add_text(output_buffer(), paths->items[0]->event ? "After " : "No failure found in ");
    add_effort(output_buffer(), runner->spent, runner->seed);
  }
  records_free(&records);
  return written;
}

static void describe_estimate(void *context, const Json *record, Buffer *out) {
  const Runner *const runner = context;
  const double percent = 100 * number_at(record, "confidence");
  const Json *const note = json_get(record, "note");
  if (note)
    buffer_printf(out, "P(event) <= %.4g with %g%% confidence\n%.*s\n", number_at(record, "hi"),
                  percent, SPAN_ARGS(note->text));
  else
    buffer_printf(out, "P(event) = %.4g, %g%% interval %.4g to %.4g\n", number_at(record, "p"),
                  percent, number_at(record, "lo"), number_at(record, "hi"));
  if (number_at(record, "levels") > 0)
    buffer_printf(out, "Subset simulation over %.0f levels, ", number_at(record, "levels"));
  else
    buffer_printf(out, "%.0f of %.0f plain samples, ", number_at(record, "k"),
                  number_at(record, "n"));
  add_effort(out, runner->spent, runner->seed);
}

static const char *estimate_excuse(const Runner *runner) {
  if (runner->stop == STOP_EARLY)
    return "stopped too early for an estimate; only the upper bound holds";
  return "the budget is too small for an estimate; only the upper bound holds";
}

static void put_known(Buffer *out, const char *key, bool known, double value) {
  if (known)
    put_number(out, key, value);
  else
    put_null(out, key);
}

bool report_estimate(const Runner *runner, const Estimate *estimate, double confidence,
                     const char *experiment, Format format, Error *error) {
  static const char *const COLUMNS[] = {
      "experiment",     "pred",   "n",      "k",    "p",          "lo",   "hi", "confidence",
      "relative_error", "method", "levels", "seed", "steps_used", "note", NULL};
  Records records = {.format = format_resolve(format),
                     .columns = COLUMNS,
                     .describe = describe_estimate,
                     .context = (void *)runner};
  const bool plain = estimate->levels == 0;
  Buffer *const out = record_begin(&records, "estimate");
  put_text(out, "experiment", experiment);
  put_text(out, "pred", "event");
  put_unsigned(out, "n", plain ? tally_runs(estimate->plain) : runner->episodes);
  put_known(out, "k", plain, (double)estimate->plain.yes);
  put_unsigned(out, "errors", 0);
  put_known(out, "p", estimate->resolved, estimate->p);
  put_number(out, "lo", estimate->interval.lo);
  put_number(out, "hi", estimate->interval.hi);
  put_number(out, "confidence", confidence);
  put_known(out, "relative_error", estimate->resolved, estimate->relative_error);
  put_text(out, "method", plain ? "plain" : "splitting");
  put_unsigned(out, "levels", estimate->levels);
  put_unsigned(out, "seed", runner->seed);
  put_unsigned(out, "steps_used", runner->spent);
  if (!estimate->resolved)
    put_text(out, "note", estimate_excuse(runner));
  const bool written = record_end(&records, error);
  if (!estimate->resolved && records.format != FORMAT_TEXT)
    report("%s", estimate_excuse(runner));
  records_free(&records);
  return written;
}
