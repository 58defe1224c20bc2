#include "why.h"

#include "importance.h"
#include "regions.h"
#include "regression.h"

#include "core/progress.h"
#include "core/threads.h"
#include "stats/distribution.h"

#include <math.h>

// All that is found out about one pred.
typedef struct {
  const Features *features;
  const uint64_t *lots;
  size_t threads;
  Span pred;
  uint8_t *outcomes;
  Tally tally;
  Design design;
  Fit fit;
  double *importance;
  Regions regions;
} Analysis;

static void put_names(Buffer *out, const char *key, const Span *names, size_t count) {
  put_array(out, key);
  for (size_t i = 0; i < count; i++)
    put_string(out, NULL, names[i]);
  end_array(out);
}

static void put_separators(Buffer *out, const Analysis *analysis) {
  size_t last = SIZE_MAX;
  put_array(out, "separated_by");
  for (size_t i = 1; i < analysis->design.terms.count; i++) {
    const size_t feature = analysis->design.terms.items[i].feature;
    if (analysis->fit.coefficients[i].status != TERM_SEPARATING || feature == last)
      continue;
    put_string(out, NULL, analysis->features->varying.items[feature].name);
    last = feature;
  }
  end_array(out);
}

static void put_coefficient(Buffer *out, const char *key, const char *error_key,
                            Coefficient coefficient) {
  const bool fitted = coefficient.status == TERM_FITTED;
  put_number_or_null(out, key, fitted ? coefficient.value : NAN);
  put_number_or_null(out, error_key, fitted ? coefficient.error : NAN);
}

static bool write_fit(Writer *writer, Subject subject, const Analysis *analysis, Error *error) {
  static const char *const statuses[] = {[FIT_OK] = "ok",
                                         [FIT_PARTLY_SEPARATED] = "partly separated",
                                         [FIT_SEPARATED] = "separated",
                                         [FIT_CONSTANT] = "constant",
                                         [FIT_TOO_LARGE] = "too large"};
  const Features *const features = analysis->features;
  Buffer *const out = writer_begin(writer, "fit", subject);
  put_string(out, "pred", analysis->pred);
  put_tally(out, writer->study->settings, analysis->tally);
  put_text(out, "status", statuses[analysis->fit.status]);
  put_separators(out, analysis);
  put_coefficient(out, "intercept", "intercept_se", analysis->fit.coefficients[0]);
  put_number_or_null(out, "deviance", analysis->fit.deviance);
  put_number(out, "null_deviance", analysis->fit.null_deviance);
  put_names(out, "constants", features->constants.items, features->constants.count);
  put_names(out, "left_out", features->left_out.items, features->left_out.count);
  put_unsigned(out, "inputs", features->varying.count);
  put_unsigned(out, "regions", analysis->regions.count);
  return record_end(&writer->records, error);
}

static void put_levels(Buffer *out, const Analysis *analysis, const Term *term) {
  const Span *const levels =
      analysis->features->varying.items[term->feature].column->level_names.items;
  const unsigned reference = analysis->design.inputs[term->feature].reference;
  put_raw(out, "level", levels[term->level]);
  if (reference != NO_LEVEL)
    put_raw(out, "reference", levels[reference]);
}

static bool write_effect(Writer *writer, Subject subject, const Analysis *analysis, size_t index,
                         Error *error) {
  const Term *const term = &analysis->design.terms.items[index];
  const Coefficient coefficient = analysis->fit.coefficients[index];
  Buffer *const out = writer_begin(writer, "effect", subject);
  put_string(out, "pred", analysis->pred);
  put_string(out, "input", analysis->features->varying.items[term->feature].name);
  if (term->level != NO_LEVEL)
    put_levels(out, analysis, term);
  put_coefficient(out, "coef", "se", coefficient);
  put_number(out, "importance", analysis->importance[term->feature]);
  if (coefficient.status == TERM_FITTED) {
    const double z = coefficient.value / coefficient.error;
    put_number(out, "z", z);
    put_number(out, "p_value", 2 * normal_cdf(-fabs(z)));
    if (term->level == NO_LEVEL)
      put_number(out, "standardised", coefficient.value * term->deviation);
  } else if (coefficient.status != TERM_UNFITTED) {
    put_text(out, "note", coefficient.status == TERM_SEPARATING ? "separates" : "collinear");
  }
  return record_end(&writer->records, error);
}

static int by_importance(const void *a, const void *b, void *context) {
  const Analysis *const analysis = context;
  const size_t first = *(const size_t *)a, second = *(const size_t *)b;
  const double of_first = analysis->importance[analysis->design.terms.items[first].feature];
  const double of_second = analysis->importance[analysis->design.terms.items[second].feature];
  if (of_first != of_second)
    return of_first > of_second ? -1 : 1;
  return (first > second) - (first < second);
}

static bool write_effects(Writer *writer, Subject subject, Analysis *analysis, Error *error) {
  const size_t count = analysis->fit.status == FIT_CONSTANT ? 0 : analysis->design.terms.count - 1;
  size_t *const order = allocate(count, sizeof *order);
  for (size_t i = 0; i < count; i++)
    order[i] = i + 1;
  qsort_r(order, count, sizeof *order, by_importance, analysis);
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < count; i++)
    succeeded = write_effect(writer, subject, analysis, order[i], error);
  free(order);
  return succeeded;
}

static bool write_region(Writer *writer, Subject subject, const Analysis *analysis,
                         const Region *region, Error *error) {
  const Settings *const settings = writer->study->settings;
  const Tally inside = region->tally, all = analysis->regions.confirming;
  const bool rarely_true = analysis->regions.rarer == OUTCOME_YES;
  Buffer rule = {0};
  rule_write(&region->rule, &rule);
  Buffer *const out = writer_begin(writer, "region", subject);
  put_string(out, "pred", analysis->pred);
  put_string(out, "rule", buffer_span(&rule));
  buffer_free(&rule);
  put_tally(out, settings, inside);
  put_interval(out, settings,
               interval_exact(settings_tally(settings, inside), settings->confidence));
  put_number(out, "share", (double)tally_runs(inside) / (double)tally_runs(all));
  put_boolean(out, "outcome", rarely_true);
  put_number(out, "captures",
             rarely_true ? (double)inside.yes / (double)all.yes
                         : (double)inside.no / (double)all.no);
  return record_end(&writer->records, error);
}

// The regression takes about as long as the rest, and shares nothing with it.
static void analyse(void *context, size_t thread) {
  Analysis *const analysis = context;
  if (thread == 0) {
    analysis->design = design_of(analysis->features, analysis->outcomes);
    analysis->fit = regression_fit(&analysis->design);
  }
  if (thread + 1 == analysis->threads && analysis->features->varying.count) {
    importance_measure(analysis->features, analysis->outcomes, analysis->importance);
    analysis->regions = regions_find(analysis->features, analysis->outcomes, analysis->lots);
  }
}

static bool explain(Writer *writer, Subject subject, Analysis analysis, const Pred *pred,
                    Error *error) {
  analysis.outcomes = allocate(analysis.features->rows, 1);
  analysis.importance = allocate(analysis.features->varying.count, sizeof(double));
  for (size_t row = 0; row < analysis.features->rows; row++) {
    analysis.outcomes[row] = (uint8_t)pred_outcome(pred, row);
    tally_add(&analysis.tally, analysis.outcomes[row]);
  }
  bool succeeded = threads_run(analysis.threads, analyse, &analysis, error) &&
                   write_fit(writer, subject, &analysis, error) &&
                   write_effects(writer, subject, &analysis, error);
  for (size_t i = 0; succeeded && i < analysis.regions.count; i++)
    succeeded = write_region(writer, subject, &analysis, &analysis.regions.found[i], error);
  design_free(&analysis.design);
  free(analysis.fit.coefficients);
  free(analysis.importance);
  free(analysis.outcomes);
  return succeeded;
}

// A job's lot follows from its identity, so the order of the shards changes no region.
static uint64_t *draw_lots(const Group *group) {
  uint64_t *const lots = allocate(group->jobs.count, sizeof *lots);
  for (size_t row = 0; row < group->jobs.count; row++) {
    const JobName job =
        group->jobs.items[row].campaign ? group->jobs.items[row] : (JobName){0, row};
    lots[row] = span_hash((Span){(const char *)&job, sizeof job});
  }
  return lots;
}

bool write_why(Writer *writer, Subject subject, Error *error) {
  const Group *const group = subject.group;
  Features features = features_of(&group->inputs);
  uint64_t *const lots = draw_lots(group);
  Analysis analysis = {
      .features = &features, .lots = lots, .threads = writer->study->settings->jobs > 1 ? 2 : 1};
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < group->preds.count; i++) {
    if (progress_due())
      progress_show("explaining pred %zu of %zu", i + 1, group->preds.count);
    analysis.pred = subject.series->preds.items[i];
    succeeded = explain(writer, subject, analysis, &group->preds.items[i], error);
  }
  free(lots);
  features_free(&features);
  return succeeded;
}
