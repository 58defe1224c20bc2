#include "roy-exec/stored.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static Span text_of(const Json *value) {
  return value && value->type != JSON_NULL ? value->text : span_of("");
}

Traits traits_of(const Json *line, const RecordParts *parts) {
  return (Traits){{[TRAIT_CAMPAIGN] = text_of(parts->campaign),
                   [TRAIT_SPEC] = text_of(parts->spec),
                   [TRAIT_VERSION] = text_of(parts->version),
                   [TRAIT_COMMAND] = text_of(json_get(line, "command"))}};
}

static uint32_t experiment_number(StoredIndex *index, Span name, const Traits *traits) {
  const size_t number = names_add(&index->names, name);
  if (number == index->experiments.count) {
    StoredExperiment experiment = {0};
    for (int i = 0; i < TRAITS; i++)
      experiment.traits[i] = span_copy(traits->of[i]);
    PUSH(index->experiments, experiment);
    index->unmet++;
  }
  return (uint32_t)number;
}

static Trait first_difference(const StoredExperiment *experiment, const Traits *traits) {
  int trait = 0;
  while (trait < TRAITS && span_is(traits->of[trait], experiment->traits[trait]))
    trait++;
  return (Trait)trait;
}

static bool add_result(StoredIndex *index, const Json *line, Stored stored, Error *error) {
  const RecordParts parts = record_parts(line);
  if (!record_is_result(&parts))
    return FAIL(error, "not a result");
  if (!result_check(&parts, error))
    return false;
  if (!json_unsigned(parts.id, &stored.id))
    return FAIL(error, "the result has no id, so its job cannot be told");
  const Traits traits = traits_of(line, &parts);
  stored.experiment = experiment_number(index, json_string(parts.experiment), &traits);
  StoredExperiment *const experiment = &index->experiments.items[stored.experiment];
  const Trait difference = first_difference(experiment, &traits);
  if (difference < TRAIT_COMMAND)
    return FAIL(error, "its campaign, specification or version is not that of the lines before");
  experiment->commands_differ |= difference == TRAIT_COMMAND;
  uint64_t attempts;
  const bool counted = json_unsigned(json_get(line, "attempts"), &attempts);
  stored.attempts = counted && attempts <= UINT32_MAX ? (uint32_t)attempts : 1;
  stored.errored = parts.error != NULL;
  PUSH(index->results, stored);
  return true;
}

// What a crash can leave: the start of a result, or the zeros of blocks that were never written.
static bool may_be_torn(Span line) {
  static const char start[] = "{\"kind\":\"result\"";
  const size_t length =
      strnlen(line.text, line.length < strlen(start) ? line.length : strlen(start));
  return memcmp(line.text, start, length) == 0;
}

typedef struct {
  StoredIndex *index;
  Logfile *file;
  bool is_ahead;
  JsonParser *parser;
  Buffer text;
} Scan;

static bool scan_line(Scan *scan, Span line, Error *error) {
  Logfile *const file = scan->file;
  const bool has_newline = span_ends_with(line, "\n");
  const uint64_t end = file->size + line.length;
  if (file->size == 0 && span_starts_with(line, "\x1f\x8b"))
    return FAIL(error, "a compressed file cannot be appended to; unpack it first");
  if (file->size == 0 && span_starts_with(line, "\xef\xbb\xbf"))
    line = (Span){line.text + 3, line.length - 3};
  if (span_trim(line).length) {
    scan->text.length = 0;
    buffer_add(&scan->text, line);
    const Json *const record = json_parse(scan->parser, buffer_span(&scan->text), error);
    file->is_torn = !record && may_be_torn(line);
    if (!record)
      return false;
    const Stored stored = {.extent = {end - line.length, (uint32_t)line.length + !has_newline},
                           .is_ahead = scan->is_ahead};
    if (!add_result(scan->index, record, stored, error))
      return false;
  }
  file->size = end;
  file->lacks_newline = !has_newline;
  return true;
}

static bool scan_stream(Scan *scan, FILE *stream, Error *error) {
  char *line = NULL;
  size_t capacity = 0;
  uint64_t number = 0;
  bool sound = true;
  for (ssize_t length; sound && (length = getline(&line, &capacity, stream)) > 0; number++)
    sound = scan_line(scan, (Span){line, (size_t)length}, error);
  free(line);
  if (!sound && !(scan->file->is_torn && getc(stream) == EOF)) {
    error_locate(error, scan->file->path, number);
    return false;
  }
  return !ferror(stream) || FAIL(error, "%s: %s", scan->file->path, strerror(errno));
}

bool stored_scan(StoredIndex *index, Logfile *file, bool is_ahead, Error *error) {
  if (file->descriptor < 0)
    return true;
  FILE *const stream = fdopen(dup(file->descriptor), "r");
  if (!stream)
    return FAIL(error, "%s: %s", file->path, strerror(errno));
  Scan scan = {index, file, is_ahead, json_parser_new()};
  const bool scanned = scan_stream(&scan, stream, error);
  json_parser_free(scan.parser);
  buffer_free(&scan.text);
  fclose(stream);
  return scanned;
}

static int compare_jobs(const Stored *a, const Stored *b) {
  if (a->experiment != b->experiment)
    return a->experiment < b->experiment ? -1 : 1;
  return (a->id > b->id) - (a->id < b->id);
}

// A job's best result comes first: the most attempts, then the main file's.
static int compare_results(const void *left, const void *right) {
  const Stored *const a = left, *const b = right;
  if (compare_jobs(a, b))
    return compare_jobs(a, b);
  if (a->attempts != b->attempts)
    return a->attempts > b->attempts ? -1 : 1;
  return a->is_ahead - b->is_ahead;
}

void stored_sort(StoredIndex *index) {
  Stored *const results = index->results.items;
  if (index->results.count)
    qsort(results, index->results.count, sizeof *results, compare_results);
  for (size_t i = 0; i < index->results.count; i++)
    results[i].is_due =
        results[i].is_ahead && (i == 0 || compare_jobs(&results[i - 1], &results[i]) != 0);
}

static bool explain(const StoredExperiment *experiment, Trait trait, const Traits *job,
                    Error *error) {
  const char *const stored = experiment->traits[trait];
  if (trait == TRAIT_CAMPAIGN)
    return FAIL(error, "it is from campaign %s, not %.*s; give roy-sample --seed %s", stored,
                SPAN_ARGS(job->of[trait]), stored);
  if (trait == TRAIT_SPEC)
    return FAIL(error, "it is from another input specification (%s, not %.*s)", stored,
                SPAN_ARGS(job->of[trait]));
  if (trait == TRAIT_VERSION)
    return FAIL(error, "it is from version \"%s\", not \"%.*s\"", stored,
                SPAN_ARGS(job->of[trait]));
  return FAIL(error, STORED_OTHER_COMMAND);
}

bool stored_match(StoredIndex *index, Span name, const Traits *job, uint32_t *experiment,
                  Error *error) {
  // The run that wrote the file began with this same job.
  const bool is_first_job = index->unmet == index->experiments.count;
  if (is_first_job && index->unmet && names_find(&index->names, name) == NAME_ABSENT)
    return FAIL(error, "it is from experiment \"%s\", not \"%.*s\"", index->names.items[0].text,
                SPAN_ARGS(name));
  *experiment = experiment_number(index, name, job);
  StoredExperiment *const known = &index->experiments.items[*experiment];
  const Trait difference = first_difference(known, job);
  if (difference < TRAIT_COMMAND ||
      (difference == TRAIT_COMMAND && !known->is_met && !known->commands_differ))
    return explain(known, difference, job, error);
  index->unmet -= !known->is_met;
  known->is_met = true;
  return true;
}

Stored *stored_find(const StoredIndex *index, uint32_t experiment, uint64_t id) {
  const Stored wanted = {.id = id, .experiment = experiment};
  Stored *const results = index->results.items;
  size_t low = 0;
  for (size_t high = index->results.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (compare_jobs(&results[middle], &wanted) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low < index->results.count && compare_jobs(&results[low], &wanted) == 0 ? &results[low]
                                                                                 : NULL;
}

const Stored *stored_in_main(const StoredIndex *index, const Stored *best) {
  const Stored *const end = index->results.items + index->results.count;
  for (const Stored *result = best; result < end && compare_jobs(result, best) == 0; result++)
    if (!result->is_ahead)
      return result;
  return NULL;
}

void stored_free(StoredIndex *index) {
  for (size_t i = 0; i < index->experiments.count; i++)
    for (int trait = 0; trait < TRAITS; trait++)
      free(index->experiments.items[i].traits[trait]);
  free(index->experiments.items);
  free(index->results.items);
  names_free(&index->names);
}
