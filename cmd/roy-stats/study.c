#include "study.h"

#include "guess.h"

#include "campaign/dismissal.h"
#include "core/json_write.h"

#include <inttypes.h>

static Label label_of(const Json *value) {
  Buffer json = {0};
  put_json(&json, NULL, value);
  char *const plain = span_copy(json_is(value, JSON_STRING) ? value->text : buffer_span(&json));
  return (Label){buffer_string(&json), plain};
}

static void label_free(Label label) {
  free(label.json);
  free(label.plain);
}

// The preds that the command line names are reported even where no result has them.
static void add_named_preds(Series *series, const Settings *settings) {
  for (size_t i = 0; i < settings->claims.count; i++)
    names_add(&series->preds, settings->claims.items[i].pred);
  for (size_t i = 0; i < settings->only.count; i++)
    names_add(&series->preds, span_of(settings->only.items[i]));
}

static size_t find_series(Study *study, const RecordParts *parts) {
  Buffer key = {0};
  put_integer(&key, NULL, study->side);
  put_json(&key, NULL, parts->experiment);
  put_json(&key, NULL, parts->version);
  put_json(&key, NULL, parts->spec);
  const size_t index = names_add(&study->series_keys, buffer_span(&key));
  buffer_free(&key);
  if (index == study->series.count) {
    PUSH(study->series, (Series){.experiment = label_of(parts->experiment),
                                 .version = label_of(parts->version),
                                 .spec = label_of(parts->spec),
                                 .side = study->side});
    add_named_preds(&study->series.items[index], study->settings);
  }
  return index;
}

static void add_campaign(Study *study, Span line) {
  JsonParser *const parser = json_parser_new();
  Error unused;
  const RecordParts parts = record_parts(json_parse(parser, line, &unused));
  Campaign campaign = {.series = find_series(study, &parts),
                       .seed = label_of(parts.campaign),
                       .dismissal_key = dismissal_key(&parts)};
  if (parts.campaign && parts.campaign->type != JSON_NULL)
    campaign.hash = span_hash(span_of(campaign.seed.json)) | 1;
  PUSH(study->campaigns, campaign);
  json_parser_free(parser);
}

static Campaign *find_campaign(Study *study, Span key, Span line, Error *error) {
  if (study->side != SIDE_NEITHER) {
    study->key.length = 0;
    buffer_add_char(&study->key, (char)study->side);
    buffer_add(&study->key, key);
    key = buffer_span(&study->key);
  }
  study->last_campaign = names_add_guessing(&study->campaign_keys, key, study->last_campaign);
  if (study->last_campaign == MAX_CAMPAIGNS) {
    error_set(error, "more than %d campaigns", MAX_CAMPAIGNS);
    return NULL;
  }
  if (study->last_campaign == study->campaigns.count)
    add_campaign(study, line);
  return &study->campaigns.items[study->last_campaign];
}

static bool count_job(const Study *study, Campaign *campaign, const Observation *seen,
                      Error *error) {
  if (seen->has_id && !ledger_add(&campaign->ids, seen->id))
    return FAIL(error,
                "job %" PRIu64 " of experiment %s, campaign %s, would be counted twice; was a "
                "file or shard given twice, or a seed used again?",
                seen->id, study->series.items[campaign->series].experiment.json,
                campaign->seed.json);
  campaign->seen++;
  if (seen->has_planned && seen->planned > campaign->planned)
    campaign->planned = seen->planned;
  return true;
}

static Group *find_group(Study *study, Series *series, Span key, Error *error) {
  const size_t index = names_add_guessing(&series->group_keys, key, 0);
  if (index < series->groups.count)
    return &series->groups.items[index];
  if (study->group_count == MAX_GROUPS) {
    error_set(error, "more than %d groups; round the --by value, as in '.sample.x | floor'",
              MAX_GROUPS);
    return NULL;
  }
  Group group;
  group_start(&group, study->settings, &series->preds, &series->unplaced);
  PUSH(series->groups, group);
  study->group_count++;
  study->open_groups++;
  series->open_groups++;
  study->estimate_count += series->preds.count;
  return &series->groups.items[index];
}

static bool number_preds(Study *study, Series *series, Group *group, const Batch *batch,
                         const Observation *seen, Error *error) {
  RESERVE(study->pred_numbers, seen->pred_count);
  size_t *const numbers = study->pred_numbers.items;
  for (size_t i = 0; i < seen->pred_count; i++) {
    const size_t known = series->preds.count;
    const Span name = batch_text(batch, batch->preds.items[seen->first_pred + i].name);
    numbers[i] = names_add_guessing(&series->preds, name, i);
    study->estimate_count += numbers[i] == known ? series->groups.count : 0;
  }
  if (study->estimate_count > MAX_ESTIMATES)
    return FAIL(error, "more than %d estimates (groups times preds)", MAX_ESTIMATES);
  if (group->preds.count < series->preds.count)
    group_extend(group, study->settings, series->preds.count);
  return true;
}

static bool add_output(const Study *study, Group *group, const Batch *batch,
                       const Observation *seen, Error *error) {
  for (size_t i = 0; i < seen->pred_count; i++) {
    const SeenPred *const pred = &batch->preds.items[seen->first_pred + i];
    if (!group_add_pred(group, study->pred_numbers.items[i], batch, pred))
      return FAIL(error, "pred \"%.*s\" is given twice", SPAN_ARGS(batch_text(batch, pred->name)));
  }
  for (size_t i = 0; i < study->settings->measures.count; i++)
    group_add_number(&group->averages[i], batch, &batch->numbers.items[seen->first_number + i]);
  return true;
}

static void add_fault(Study *study, Faults *faults, const Batch *batch, const Observation *seen) {
  faults_add(faults, fault_kind(&study->fault_kinds, batch_text(batch, seen->error_kind)),
             seen->line);
}

static bool add_to_group(Study *study, const Campaign *campaign, Group *group, const Batch *batch,
                         const Observation *seen, Error *error) {
  Series *const series = &study->series.items[campaign->series];
  if (group->closed)
    return true;
  if (!number_preds(study, series, group, batch, seen, error))
    return false;
  const JobName job = {seen->has_id ? campaign->hash : 0, seen->id};
  group_open_result(group, study->settings, seen->unplaced ? NULL : &job);
  if (seen->errored)
    add_fault(study, &group->faults, batch, seen);
  else if (!add_output(study, group, batch, seen, error))
    return false;
  if (study->settings->why && !seen->unplaced && !table_add_row(&group->inputs, batch, seen, error))
    return false;
  group_close_result(group, study->settings);
  series->open_groups -= group->closed;
  study->open_groups -= group->closed;
  return true;
}

static bool add_to_series(Study *study, const Campaign *campaign, const Batch *batch,
                          const Observation *seen, Error *error) {
  Series *const series = &study->series.items[campaign->series];
  if (!seen->unplaced) {
    Group *const group = find_group(study, series, batch_text(batch, seen->group), error);
    return group && add_to_group(study, campaign, group, batch, seen, error);
  }
  add_fault(study, &series->unplaced, batch, seen);
  for (size_t i = 0; i < series->groups.count; i++)
    if (!add_to_group(study, campaign, &series->groups.items[i], batch, seen, error))
      return false;
  return true;
}

// With --by, any later result might open a new group.
static bool is_settled(const Series *series, const Settings *settings) {
  return series->taken == settings->max_runs ||
         (series->groups.count > 0 && series->open_groups == 0 && settings->by.count == 0);
}

bool study_add(Study *study, const Batch *batch, const Observation *seen, Error *error) {
  Campaign *const campaign =
      find_campaign(study, batch_text(batch, seen->campaign), seen->line, error);
  if (!campaign || !count_job(study, campaign, seen, error))
    return false;
  Series *const series = &study->series.items[campaign->series];
  if (is_settled(series, study->settings))
    return true;
  study->results++;
  study->completed += !seen->errored;
  if (!add_to_series(study, campaign, batch, seen, error))
    return false;
  if (++series->taken == study->settings->max_runs)
    study->open_groups -= series->open_groups;
  return true;
}

bool study_has_settled_last(const Study *study) {
  const Campaign *const campaign = &study->campaigns.items[study->last_campaign];
  return is_settled(&study->series.items[campaign->series], study->settings);
}

bool study_has_enough(const Study *study) {
  const Campaign *const campaign = &study->campaigns.items[study->last_campaign];
  const Series *const series = &study->series.items[campaign->series];
  const bool awaits_group = series->groups.count == 0 && series->taken < study->settings->max_runs;
  // Endless experiments take turns, so by a campaign's second result all have shown themselves.
  return study->open_groups == 0 && !awaits_group && campaign->seen > 1;
}

void study_finish(Study *study) {
  for (size_t i = 0; i < study->campaigns.count; i++) {
    const Campaign *const campaign = &study->campaigns.items[i];
    Series *const series = &study->series.items[campaign->series];
    series->planned += campaign->planned;
    series->arrived += campaign->seen < campaign->planned ? campaign->seen : campaign->planned;
  }
  for (size_t i = 0; i < study->series.count; i++) {
    Series *const series = &study->series.items[i];
    Error unused;
    if (series->groups.count == 0)
      find_group(study, series, span_of("null"), &unused);
    for (size_t group = 0; group < series->groups.count; group++)
      group_extend(&series->groups.items[group], study->settings, series->preds.count);
  }
}

static void series_free(Series *series, const Settings *settings) {
  for (size_t i = 0; i < series->groups.count; i++)
    group_free(&series->groups.items[i], settings);
  free(series->groups.items);
  label_free(series->experiment);
  label_free(series->version);
  label_free(series->spec);
  names_free(&series->preds);
  names_free(&series->group_keys);
  faults_free(&series->unplaced);
}

void study_free(Study *study) {
  for (size_t i = 0; i < study->series.count; i++)
    series_free(&study->series.items[i], study->settings);
  for (size_t i = 0; i < study->campaigns.count; i++) {
    label_free(study->campaigns.items[i].seed);
    ledger_free(&study->campaigns.items[i].ids);
  }
  free(study->series.items);
  free(study->campaigns.items);
  free(study->pred_numbers.items);
  names_free(&study->series_keys);
  names_free(&study->campaign_keys);
  names_free(&study->fault_kinds);
  buffer_free(&study->key);
}
