#include "estimates.h"

#include <math.h>

// The runs that an answer rests on.
typedef struct {
  PredCounts counts;
  Snapshot snapshot;
  const char *problem;
} Basis;

static Tally basis_tally(const Basis *basis) {
  return counts_tally(basis->counts, basis->snapshot.results);
}

static void put_faults(Buffer *out, const Writer *writer, Subject subject, const Basis *basis,
                       ErrorPolicy policy) {
  const FaultCounts *const faults = &basis->snapshot.faults;
  const uint64_t unknown = basis_tally(basis).unknown, errored = faults_total(faults);
  if (unknown == 0)
    return;
  put_object(out, "error_kinds");
  for (size_t kind = 0; kind < MAX_FAULT_KINDS; kind++) {
    if (faults->of_kind[kind] == 0)
      continue;
    put_key(out, writer->study->fault_kinds.items[kind]);
    put_unsigned(out, NULL, faults->of_kind[kind]);
  }
  if (unknown > errored)
    put_unsigned(out, "Missing", unknown - errored);
  end_object(out);
  put_text(out, "errors_as", ERROR_POLICIES[policy]);
  if (errored)
    put_text(out, "error_sample", subject.group->faults.samples[faults_commonest(faults)]);
  if (unknown > errored && basis->problem)
    put_text(out, "missing_sample", basis->problem);
}

static void put_flags(Buffer *out, PredCounts counts) {
  if (counts.vacuous)
    put_unsigned(out, "vacuous", counts.vacuous);
  if (counts.truncated)
    put_unsigned(out, "truncated", counts.truncated);
}

static const char *cause_of_stop(const Writer *writer, Subject subject, RuleState state) {
  if (state != RULE_RUNNING)
    return state == RULE_DONE ? "goal" : "errors";
  return subject.series->taken == writer->study->settings->max_runs ? "max-runs" : "input";
}

static void put_width_interval(Buffer *out, Writer *writer, Subject subject, const WidthRule *rule,
                               Tally tally) {
  const Settings *const settings = writer->study->settings;
  const Interval interval = width_interval(rule, tally);
  const bool reached = interval_width(interval) <= settings->width;
  put_interval(out, settings, interval);
  put_text(out, "method", "width");
  put_number(out, "width", settings->width);
  put_boolean(out, "reached", reached);
  put_text(out, "stopped", cause_of_stop(writer, subject, reached ? RULE_DONE : rule->state));
  verdicts_add(writer->verdicts, reached ? VERDICT_TRUE : VERDICT_UNDECIDED);
}

static bool write_estimate(Writer *writer, Subject subject, size_t index, Error *error) {
  const Settings *const settings = writer->study->settings;
  const Pred *const pred = &subject.group->preds.items[index];
  Basis basis = {pred->counts, group_snapshot(subject.group), pred->problem};
  if (pred->width && pred->width->rule.state != RULE_RUNNING)
    basis = (Basis){pred->width->counts, pred->width->snapshot, pred->problem};
  const Tally counted = settings_tally(settings, basis_tally(&basis));
  Buffer *const out = writer_begin(writer, "estimate", subject);
  put_string(out, "pred", subject.series->preds.items[index]);
  put_tally(out, settings, basis_tally(&basis));
  if (pred->width) {
    put_width_interval(out, writer, subject, &pred->width->rule, counted);
  } else if (settings->claims.count) {
    put_interval(out, settings, interval_anytime(counted, settings->confidence));
    put_text(out, "method", "anytime");
  } else {
    put_interval(out, settings, interval_exact(counted, settings->confidence));
  }
  put_flags(out, basis.counts);
  put_faults(out, writer, subject, &basis, (ErrorPolicy)writer->study->settings->errors);
  return record_end(&writer->records, error);
}

// An experiment that has given no pred at all must not vanish from the report.
static bool write_empty_estimate(Writer *writer, Subject subject, Error *error) {
  const Basis basis = {.snapshot = group_snapshot(subject.group)};
  Buffer *const out = writer_begin(writer, "estimate", subject);
  put_null(out, "pred");
  put_tally(out, writer->study->settings, basis_tally(&basis));
  put_interval(out, writer->study->settings, (Interval){0, 1});
  put_faults(out, writer, subject, &basis, (ErrorPolicy)writer->study->settings->errors);
  verdicts_add(writer->verdicts, VERDICT_UNDECIDED);
  return record_end(&writer->records, error);
}

bool write_estimates(Writer *writer, Subject subject, Error *error) {
  if (subject.group->preds.count == 0 && writer->study->settings->measures.count == 0)
    return write_empty_estimate(writer, subject, error);
  for (size_t i = 0; i < subject.group->preds.count; i++)
    if (!write_estimate(writer, subject, i, error))
      return false;
  return true;
}

static bool write_test(Writer *writer, Subject subject, size_t index, Error *error) {
  const Settings *const settings = writer->study->settings;
  const ClaimWatch *const watch = &subject.group->claims[index];
  const Pred *const pred = &subject.group->preds.items[watch->pred];
  Basis basis = {pred->counts, group_snapshot(subject.group), pred->problem};
  if (watch->test.state != RULE_RUNNING)
    basis = (Basis){watch->counts, watch->snapshot, pred->problem};
  Buffer *const out = writer_begin(writer, "test", subject);
  put_text(out, "claim", settings->claims.items[index].text);
  if (watch->test.state == RULE_DONE) {
    put_boolean(out, "verdict", watch->test.holds);
    verdicts_add(writer->verdicts, watch->test.holds ? VERDICT_TRUE : VERDICT_FALSE);
  } else {
    put_null(out, "verdict");
    verdicts_add(writer->verdicts, VERDICT_UNDECIDED);
  }
  put_string(out, "pred", subject.series->preds.items[watch->pred]);
  put_tally(out, settings, basis_tally(&basis));
  const Tally counted = settings_tally(settings, basis_tally(&basis));
  put_interval(out, settings, interval_anytime(counted, settings->confidence));
  put_text(out, "stopped", cause_of_stop(writer, subject, watch->test.state));
  put_flags(out, basis.counts);
  put_faults(out, writer, subject, &basis, (ErrorPolicy)writer->study->settings->errors);
  return record_end(&writer->records, error);
}

bool write_tests(Writer *writer, Subject subject, Error *error) {
  for (size_t i = 0; i < writer->study->settings->claims.count; i++)
    if (!write_test(writer, subject, i, error))
      return false;
  return true;
}

static void put_spread(Buffer *out, Average *average) {
  static const struct {
    const char *key;
    double probability;
  } wanted[] = {{"p01", 0.01}, {"p05", 0.05}, {"p25", 0.25}, {"median", 0.5},
                {"p75", 0.75}, {"p95", 0.95}, {"p99", 0.99}};
  put_number_or_null(out, "sd", moments_deviation(&average->moments));
  put_number(out, "min", average->moments.least);
  put_number(out, "max", average->moments.most);
  put_object(out, "quantiles");
  for (size_t i = 0; i < LENGTH(wanted); i++)
    put_number(out, wanted[i].key, quantiles_at(&average->quantiles, wanted[i].probability));
  end_object(out);
  put_boolean(out, "exact_quantiles", average->moments.count <= EXACT_QUANTILES);
}

static bool write_mean(Writer *writer, Subject subject, size_t index, Error *error) {
  const Settings *const settings = writer->study->settings;
  const Measure *const measure = &settings->measures.items[index];
  Average *const average = &subject.group->averages[index];
  const Moments *const moments = &average->moments;
  const Basis basis = {{.yes = moments->count}, group_snapshot(subject.group), average->problem};
  const uint64_t unknown = basis_tally(&basis).unknown;
  const bool widens = measure->bounded && settings->errors != ERRORS_DROP;
  Buffer *const out = writer_begin(writer, "mean", subject);
  put_text(out, "expression", measure->program);
  put_unsigned(out, "n", moments->count);
  put_unsigned(out, "errors", unknown);
  put_number_or_null(out, "mean", moments->count ? (double)moments->mean : NAN);
  if (measure->bounded)
    put_interval(out, settings,
                 mean_guaranteed(moments, widens ? unknown : 0, measure->range,
                                 settings->confidence, settings_have_rules(settings)));
  else
    put_interval(out, settings, mean_approximate(moments, settings->confidence));
  put_text(out, "method", measure->bounded ? "guaranteed" : "approximate");
  if (moments->count)
    put_spread(out, average);
  put_faults(out, writer, subject, &basis, widens ? ERRORS_WIDEN : ERRORS_DROP);
  return record_end(&writer->records, error);
}

bool write_means(Writer *writer, Subject subject, Error *error) {
  for (size_t i = 0; i < writer->study->settings->measures.count; i++)
    if (!write_mean(writer, subject, i, error))
      return false;
  return true;
}
