#include "roy-sample/sample.h"

#include "core/number.h"
#include "core/text.h"
#include "roy-sample/stream.h"

#include <stdio.h>

typedef ARRAY(JobForm) JobForms;

static bool has_sources(const SampleSettings *settings) {
  return settings->operands.count || settings->files.count || settings->texts.count ||
         settings->folders.count;
}

static bool load_experiments(const SampleSettings *settings, Experiments *experiments,
                             Error *error) {
  const struct {
    const Texts *list;
    bool (*add)(Experiments *experiments, const char *source, Error *error);
  } sources[] = {{&settings->operands, experiments_add_file},
                 {&settings->files, experiments_add_file},
                 {&settings->texts, experiments_add_text},
                 {&settings->folders, experiments_add_folder}};
  for (size_t kind = 0; kind < LENGTH(sources); kind++)
    for (size_t i = 0; i < sources[kind].list->count; i++)
      if (!sources[kind].add(experiments, sources[kind].list->items[i], error))
        return false;
  if (!has_sources(settings) && !experiments_add_file(experiments, "-", error))
    return false;
  for (size_t i = 0; settings->version && i < experiments->count; i++)
    experiments->items[i].version = span_of(settings->version);
  return true;
}

void sample_print_names(void *context) {
  Experiments experiments = {0};
  Error ignored;
  if (has_sources(context))
    load_experiments(context, &experiments, &ignored);
  Buffer names = {0};
  for (size_t i = 0; i < experiments.count; i++) {
    text_add(&names, experiments.items[i].name);
    buffer_add_char(&names, '\n');
  }
  fputs(buffer_string(&names), stdout);
  buffer_free(&names);
  experiments_free(&experiments);
}

static bool read_shard(SampleSettings *settings, Error *error) {
  Campaign *const campaign = &settings->campaign;
  campaign->shards = 1;
  if (!settings->shard)
    return true;
  Span rest = span_of(settings->shard);
  const Span index = span_cut(&rest, '/');
  if (!unsigned_parse(index, &campaign->shard) || !unsigned_parse(rest, &campaign->shards) ||
      campaign->shard >= campaign->shards)
    return FAIL(error, "--shard \"%s\": expected I/N, with I from 0 to N-1", settings->shard);
  return settings->has_seed ||
         FAIL(error, "--shard needs --seed, so that all shards belong to one campaign");
}

static bool is_chosen(const Texts *names, Span name) {
  for (size_t i = 0; i < names->count; i++)
    if (span_is(name, names->items[i]))
      return true;
  return names->count == 0;
}

static bool check_used(const Override *override, const JobForms *forms, Error *error) {
  if (override->used)
    return true;
  Suggestion suggestion = {.wrong = override->name};
  for (size_t i = 0; i < forms->count; i++)
    for (size_t j = 0; j < forms->items[i].variables.count; j++)
      suggestion_consider(&suggestion, forms->items[i].variables.items[j].name);
  error_set(error, "--set: no input is named \"%.*s\"", SPAN_ARGS(override->name));
  error_suggest(error, &suggestion);
  return false;
}

static bool build_forms(const SampleSettings *settings, const Experiments *experiments,
                        Overrides *overrides, JobForms *forms, Error *error) {
  for (size_t i = 0; i < settings->names.count; i++)
    if (!experiments_find(experiments, span_of(settings->names.items[i]), error))
      return false;
  for (size_t i = 0; i < settings->assignments.count; i++)
    if (!overrides_add(overrides, settings->assignments.items[i], error))
      return false;
  for (size_t i = 0; i < experiments->count; i++) {
    if (!is_chosen(&settings->names, experiments->items[i].name))
      continue;
    PUSH(*forms, (JobForm){0});
    if (!job_form_build(&forms->items[forms->count - 1], &experiments->items[i], overrides,
                        &settings->campaign, error))
      return false;
  }
  for (size_t i = 0; i < overrides->count; i++)
    if (!check_used(&overrides->items[i], forms, error))
      return false;
  return true;
}

bool sample_run(SampleSettings *settings, Error *error) {
  Experiments experiments = {0};
  Overrides overrides = {0};
  JobForms forms = {0};
  const bool succeeded = read_shard(settings, error) &&
                         load_experiments(settings, &experiments, error) &&
                         build_forms(settings, &experiments, &overrides, &forms, error) &&
                         stream_jobs(forms.items, forms.count, &settings->campaign, error);
  for (size_t i = 0; i < forms.count; i++)
    job_form_free(&forms.items[i]);
  free(forms.items);
  overrides_free(&overrides);
  experiments_free(&experiments);
  return succeeded;
}
