#include "group.h"

#include <math.h>

void group_start(Group *group, const Settings *settings, const Names *preds,
                 const Faults *earlier) {
  *group = (Group){.results = faults_total(&earlier->counts),
                   .claims = allocate(settings->claims.count, sizeof(ClaimWatch)),
                   .averages = allocate(settings->measures.count, sizeof(Average))};
  faults_copy(&group->faults, earlier);
  for (size_t i = 0; i < settings->claims.count; i++) {
    const Claim *const claim = &settings->claims.items[i];
    group->claims[i] = (ClaimWatch){
        .test = sequential_start(claim->relation, claim->threshold, settings->confidence),
        .pred = names_find(preds, claim->pred)};
  }
  group_extend(group, settings, preds->count);
}

void group_free(Group *group, const Settings *settings) {
  for (size_t i = 0; i < group->preds.count; i++) {
    free(group->preds.items[i].problem);
    free(group->preds.items[i].width);
    free(group->preds.items[i].outcomes.items);
  }
  for (size_t i = 0; i < settings->measures.count; i++) {
    quantiles_free(&group->averages[i].quantiles);
    free(group->averages[i].problem);
  }
  faults_free(&group->faults);
  table_free(&group->inputs);
  free(group->preds.items);
  free(group->claims);
  free(group->averages);
  free(group->jobs.items);
}

// A rule that has been shown the results so far, none of which had its pred.
static WidthWatch *late_width_watch(const Group *group, const Settings *settings) {
  WidthWatch *const watch = allocate(1, sizeof *watch);
  watch->rule = width_start(&settings->plan);
  while (settings->errors != ERRORS_DROP && watch->rule.next_look <= group->results) {
    const Tally tally = {.unknown = watch->rule.next_look};
    width_check(&watch->rule, settings_tally(settings, tally));
  }
  watch->snapshot = group_snapshot(group);
  return watch;
}

void group_extend(Group *group, const Settings *settings, size_t pred_count) {
  while (group->preds.count < pred_count)
    PUSH(group->preds,
         (Pred){.width = settings->width > 0 ? late_width_watch(group, settings) : NULL});
}

void group_open_result(Group *group, const Settings *settings, const JobName *job) {
  group->results++;
  if (job && (settings->why || settings->compare))
    PUSH(group->jobs, *job);
}

static void keep_problem(char **problem, const Batch *batch, Piece text) {
  if (text.length && !*problem)
    *problem = span_copy(batch_text(batch, text));
}

bool group_add_pred(Group *group, size_t index, const Batch *batch, const SeenPred *seen) {
  Pred *const pred = &group->preds.items[index];
  if (pred->last_result == group->results)
    return false;
  pred->last_result = group->results;
  pred->counts.yes += seen->outcome == OUTCOME_YES;
  pred->counts.no += seen->outcome == OUTCOME_NO;
  pred->counts.vacuous += seen->vacuous;
  pred->counts.truncated += seen->truncated;
  keep_problem(&pred->problem, batch, seen->problem);
  while (pred->outcomes.count < group->jobs.count) {
    const bool this_result = pred->outcomes.count + 1 == group->jobs.count;
    PUSH(pred->outcomes, (uint8_t)(this_result ? seen->outcome : OUTCOME_UNKNOWN));
  }
  return true;
}

void group_add_number(Average *average, const Batch *batch, const SeenNumber *seen) {
  keep_problem(&average->problem, batch, seen->problem);
  if (isnan(seen->value))
    return;
  moments_add(&average->moments, seen->value);
  quantiles_add(&average->quantiles, seen->value);
}

static Tally rule_tally(const Group *group, const Settings *settings, const Pred *pred) {
  return settings_tally(settings, counts_tally(pred->counts, group->results));
}

static bool claim_goes_on(const Group *group, const Settings *settings, ClaimWatch *watch) {
  const Pred *const pred = &group->preds.items[watch->pred];
  if (watch->test.state != RULE_RUNNING)
    return false;
  if (sequential_check(&watch->test, rule_tally(group, settings, pred)) == RULE_RUNNING)
    return true;
  watch->counts = pred->counts;
  watch->snapshot = group_snapshot(group);
  return false;
}

static bool width_goes_on(const Group *group, const Settings *settings, const Pred *pred) {
  WidthWatch *const watch = pred->width;
  if (watch->rule.state != RULE_RUNNING)
    return false;
  if (width_check(&watch->rule, rule_tally(group, settings, pred)) == RULE_RUNNING)
    return true;
  watch->counts = pred->counts;
  watch->snapshot = group_snapshot(group);
  return false;
}

// With no pred yet, --width waits as long as it would for one that never has an outcome.
static bool waits_for_a_pred(const Group *group, const Settings *settings) {
  return group->preds.count == 0 && group->results < width_start(&settings->plan).next_spare;
}

void group_close_result(Group *group, const Settings *settings) {
  if (!settings_have_rules(settings))
    return;
  bool goes_on = settings->width > 0 && waits_for_a_pred(group, settings);
  for (size_t i = 0; i < settings->claims.count; i++)
    goes_on |= claim_goes_on(group, settings, &group->claims[i]);
  for (size_t i = 0; settings->width > 0 && i < group->preds.count; i++)
    goes_on |= width_goes_on(group, settings, &group->preds.items[i]);
  group->closed = !goes_on;
}
