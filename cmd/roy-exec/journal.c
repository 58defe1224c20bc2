#include "roy-exec/journal.h"

#include "core/json_write.h"
#include "core/progress.h"
#include "core/text.h"
#include "roy-exec/status.h"
#include "roy-exec/stored.h"

#include <inttypes.h>
#include <pthread.h>

// Losing less work than this to a crash is not worth writing each result twice.
static const double AT_RISK_SECONDS = 2;

struct Journal {
  const Settings *settings;
  Logfile main, ahead;
  pthread_mutex_t ahead_lock;
  StoredIndex index;
  JsonParser *parser;
  Buffer text, unflushed;
  ARRAY(Extent) held; // in the side file, to be appended
  ARRAY(Replacement) replacements;
  _Atomic double flushed_at;
  uint64_t reused, reused_ahead, reused_errors, retried;
  bool is_refused, is_broken;
};

Journal *journal_open(const Settings *settings, Error *error) {
  Journal *const journal = allocate(1, sizeof *journal);
  journal->settings = settings;
  journal->parser = json_parser_new();
  journal->flushed_at = clock_seconds();
  pthread_mutex_init(&journal->ahead_lock, NULL);
  buffer_printf(&journal->text, "%s.ahead", settings->resume);
  bool is_new;
  if (logfile_open_locked(&journal->main, settings->resume, &is_new, error) &&
      logfile_open(&journal->ahead, buffer_string(&journal->text), error)) {
    journal->ahead.mode = journal->main.mode;
    if (is_new)
      logfile_remove(&journal->ahead); // deleting the file means starting afresh
    if (stored_scan(&journal->index, &journal->main, false, error) &&
        stored_scan(&journal->index, &journal->ahead, true, error)) {
      stored_sort(&journal->index);
      return journal;
    }
  }
  journal_free(journal);
  return NULL;
}

static bool refuse(Journal *journal, Error *error) {
  journal->is_refused = true;
  const bool is_of_side_file = journal->main.size == 0 && journal->ahead.size > 0;
  error_prefix(error,
               "%s: cannot resume: ", is_of_side_file ? journal->ahead.path : journal->main.path);
  return false;
}

bool journal_check(Journal *journal, const Json *line, const RecordParts *parts,
                   const Choice *choice, uint32_t *experiment, Error *error) {
  Traits traits = traits_of(line, parts);
  traits.of[TRAIT_COMMAND] = span_of(choice->shared ? choice->shared->recipe.command : "");
  if (choice->version.length)
    traits.of[TRAIT_VERSION] = choice->version;
  return stored_match(&journal->index, json_string(parts->experiment), &traits, experiment,
                      error) ||
         refuse(journal, error);
}

bool journal_find(Journal *journal, uint32_t experiment, uint64_t id, Stored **stored,
                  Error *error) {
  *stored = stored_find(&journal->index, experiment, id);
  if (id != TASK_NO_ID)
    return true;
  error_set(error, "a job has no input.id to know it by");
  return refuse(journal, error);
}

bool journal_can_reuse(const Journal *journal, const Stored *stored) {
  return stored && (!stored->errored || stored->attempts > journal->settings->retries);
}

// Equal in value, since a tool such as jq may have respelt either side.
static bool is_same_value(const Json *a, const Json *b) {
  if (!a || !b || a->type != b->type || a->count != b->count)
    return a == b;
  double x, y;
  if (a->type == JSON_NUMBER && json_number(a, &x) && json_number(b, &y) && x == y)
    return true;
  if (a->type != JSON_ARRAY && a->type != JSON_OBJECT)
    return span_equal(a->text, b->text);
  const Json *other = b + 1;
  JSON_EACH(child, a) {
    if (!is_same_value(child,
                       span_equal(child->key, other->key) ? other : json_find(b, child->key)))
      return false;
    other += other->size;
  }
  return true;
}

static bool has_same_input(const Task *task, const Json *input, Error *error) {
  const Span request = span_trim(buffer_span(&task->request));
  if (!input || span_equal(input->text, request))
    return input != NULL;
  JsonParser *const parser = json_parser_new();
  const bool same = is_same_value(input, json_parse(parser, request, error));
  json_parser_free(parser);
  return same;
}

static const Json *read_stored(Journal *journal, const Task *task, const Stored *stored,
                               Error *error) {
  const Extent extent = {stored->extent.offset, stored->extent.length - 1}; // it may lack its LF
  pthread_mutex_lock(&journal->ahead_lock);
  const bool was_read = logfile_read(stored->is_ahead ? &journal->ahead : &journal->main, extent,
                                     &journal->text, error);
  pthread_mutex_unlock(&journal->ahead_lock);
  const Json *const line =
      was_read ? json_parse(journal->parser, buffer_span(&journal->text), error) : NULL;
  if (!line)
    return NULL;
  const SharedRecipe *const shared = job_of(task)->shared;
  if (!span_is(json_string(json_get(line, "command")), shared ? shared->recipe.command : ""))
    error_set(error, STORED_OTHER_COMMAND);
  else if (!has_same_input(task, json_get(line, "input"), error))
    error_set(error, "it has another input for job %" PRIu64, task->id);
  else
    return line;
  return NULL;
}

bool journal_recall(Journal *journal, Task *task, Stored *stored, Error *error) {
  const Json *const line = read_stored(journal, task, stored, error);
  if (!line)
    return refuse(journal, error);
  Job *const job = job_of(task);
  job->stored = stored;
  job->attempts = stored->attempts;
  job->reused = task->program == NULL;
  if (!job->reused)
    return true;
  // The head is the new job's, whose "of" may have grown.
  job->errored = stored->errored;
  put_raw(&task->answer, "status", json_get(line, "status")->text);
  const Json *const folder = json_get(line, "dir");
  job->folder = folder ? span_copy(json_string(folder)) : NULL;
  status_end_line(task);
  return true;
}

static bool add_ahead(Journal *journal, const Task *task, Extent *extent, Error *error) {
  pthread_mutex_lock(&journal->ahead_lock);
  const bool added = logfile_append(&journal->ahead, buffer_span(&task->answer), error);
  *extent = (Extent){journal->ahead.size - task->answer.length, (uint32_t)task->answer.length};
  pthread_mutex_unlock(&journal->ahead_lock);
  return added;
}

bool journal_add_early(Journal *journal, const Task *task, double started_at, Error *error) {
  const double since = clock_seconds() - AT_RISK_SECONDS;
  Extent extent;
  return (started_at > since && journal->flushed_at > since) ||
         add_ahead(journal, task, &extent, error);
}

static bool release_held(Journal *journal, Error *error) {
  for (size_t i = 0; i < journal->held.count; i++)
    if (!logfile_read(&journal->ahead, journal->held.items[i], &journal->text, error) ||
        !logfile_append(&journal->main, buffer_span(&journal->text), error)) {
      journal->is_broken = true;
      return false;
    }
  journal->held.count = 0;
  return true;
}

static void count(Journal *journal, const Job *job) {
  journal->reused += job->reused;
  journal->reused_ahead += job->reused && job->stored->is_ahead;
  journal->reused_errors += job->reused && job->errored;
  journal->retried += job->stored && !job->reused;
}

bool journal_add(Journal *journal, const Task *task, Error *error) {
  const Job *const job = job_of(task);
  count(journal, job);
  if (journal->is_refused || (job->reused && !job->stored->is_due))
    return true;
  const Stored *const old = job->stored ? stored_in_main(&journal->index, job->stored) : NULL;
  if (job->stored)
    job->stored->is_due = false;
  if (!old && journal->index.unmet == 0) {
    buffer_add(&journal->unflushed, buffer_span(&task->answer));
    return true;
  }
  Extent extent;
  if (!add_ahead(journal, task, &extent, error))
    return false;
  if (old)
    PUSH(journal->replacements, (Replacement){old->extent, extent});
  else
    PUSH(journal->held, extent);
  return true;
}

bool journal_flush(Journal *journal, Error *error) {
  const Span lines = buffer_span(&journal->unflushed);
  journal->unflushed.length = 0;
  if (lines.length == 0 || journal->is_broken)
    return true;
  journal->flushed_at = clock_seconds();
  journal->is_broken =
      !release_held(journal, error) || !logfile_append(&journal->main, lines, error);
  return !journal->is_broken;
}

static void add_clause(Buffer *text, const char *before, uint64_t number, const char *after) {
  if (number == 0)
    return;
  buffer_add_text(text, before);
  text_add_count(text, number);
  buffer_add_text(text, after);
}

static void report_reuse(const Journal *journal) {
  Buffer text = {0};
  buffer_add_text(&text, "reused ");
  text_add_count(&text, journal->reused);
  buffer_printf(&text, " result%s from %s", journal->reused == 1 ? "" : "s", journal->main.path);
  add_clause(&text, " (", journal->reused_ahead, " from its side file)");
  add_clause(&text, "; ran ", journal->retried, " errored again");
  add_clause(&text, "; ", journal->reused_errors, " errored, which a higher --retries runs again");
  report("%s", buffer_string(&text));
  buffer_free(&text);
}

static bool has_due_results(const StoredIndex *index) {
  for (size_t i = 0; i < index->results.count; i++)
    if (index->results.items[i].is_due)
      return true;
  return false;
}

bool journal_finish(Journal *journal, bool is_complete, Error *error) {
  const bool met_any = journal->index.unmet < journal->index.experiments.count;
  if (journal->is_refused || journal->is_broken || !met_any)
    return true;
  if (!journal_flush(journal, error) || !release_held(journal, error) ||
      !logfile_mend(&journal->main, error))
    return false;
  if (journal->replacements.count &&
      !logfile_replace(&journal->main, &journal->ahead, journal->replacements.items,
                       journal->replacements.count, error))
    return false;
  if (!logfile_sync(&journal->main, error))
    return false;
  if (is_complete && !has_due_results(&journal->index))
    logfile_remove(&journal->ahead);
  if (journal->index.results.count && !journal->settings->quiet)
    report_reuse(journal);
  return true;
}

void journal_free(Journal *journal) {
  if (!journal)
    return;
  logfile_close(&journal->main);
  logfile_close(&journal->ahead);
  pthread_mutex_destroy(&journal->ahead_lock);
  stored_free(&journal->index);
  json_parser_free(journal->parser);
  buffer_free(&journal->text);
  buffer_free(&journal->unflushed);
  free(journal->held.items);
  free(journal->replacements.items);
  free(journal);
}
