#include "reading.h"

#include "campaign/dismissal.h"
#include "core/blocks.h"
#include "core/progress.h"
#include "core/text.h"

#include <sys/stat.h>

// Beyond this, reading and counting in order are the limit, and more threads only cost memory.
enum { MAX_THREADS = 8 };

// Results without "of" may be endless, or another experiment may follow them. This many are read
// in vain to find out.
enum { MAX_NEEDLESS_RESULTS = 1000000 };

// The kernel keeps the dismissals in a list.
enum { MAX_DISMISSALS = 1000 };

typedef struct {
  Study *study;
  Observer observers[MAX_THREADS];
  Lines *lines;
  uint64_t lines_read, needless_results;
  Names dismissed; // campaigns' keys, on this input
  bool may_be_endless;
} Reading;

static void parse(void *context, size_t thread, Span block) {
  Reading *const reading = context;
  Observer *const observer = &reading->observers[thread];
  // A thread compiles its jq expressions only when there is work for it.
  if (!observer->settings &&
      !observer_start(observer, reading->study->settings, &observer->batch.error))
    observer->batch.failed = true;
  else
    observe_block(observer, block);
}

static void show_progress(const Study *study) {
  const Settings *const settings = study->settings;
  Buffer text = {0};
  text_add_count(&text, study->results);
  buffer_add_text(&text, " results");
  if (study->series.count == 1 && study->group_count == 1 && study->estimate_count > 0) {
    const Series *const series = &study->series.items[0];
    const Group *const group = &series->groups.items[0];
    const Tally tally = counts_tally(group->preds.items[0].counts, group->results);
    const Interval interval = interval_exact(settings_tally(settings, tally), settings->confidence);
    buffer_add_text(&text, "; ");
    text_add(&text, series->preds.items[0]);
    buffer_printf(&text, " about %.3g to %.3g", interval.lo, interval.hi);
  }
  if (study->open_groups == 0)
    buffer_add_text(&text, "; done, and reading on in case more follows");
  progress_show("%s", buffer_string(&text));
  buffer_free(&text);
}

static ReadStatus fail_at(const Reading *reading, uint64_t line, Error *error) {
  error_locate(error, lines_name(reading->lines), reading->lines_read + line);
  return READ_FAILED;
}

static void dismiss_last_campaign(Reading *reading) {
  const uint64_t key = reading->study->campaigns.items[reading->study->last_campaign].dismissal_key;
  const size_t count = reading->dismissed.count;
  if (count < MAX_DISMISSALS &&
      names_add(&reading->dismissed, (Span){(const char *)&key, sizeof key}) == count)
    dismissal_post(lines_descriptor(reading->lines), key);
}

static bool wants_more(Reading *reading, const Observation *last) {
  if (study_has_settled_last(reading->study))
    dismiss_last_campaign(reading);
  if (last->has_planned || !study_has_enough(reading->study)) {
    reading->needless_results = 0;
    return true;
  }
  if (last->endless)
    return false;
  if (++reading->needless_results < MAX_NEEDLESS_RESULTS)
    return true;
  report("%s: taken to be endless, and left a million results after the last answer; a file that "
         "is named is read whole",
         lines_name(reading->lines));
  return false;
}

static ReadStatus apply(void *context, size_t thread, Error *error) {
  Reading *const reading = context;
  Study *const study = reading->study;
  const Batch *const batch = &reading->observers[thread].batch;
  for (size_t i = 0; i < batch->results.count; i++) {
    const Observation *const seen = &batch->results.items[i];
    if (!study_add(study, batch, seen, error))
      return fail_at(reading, seen->line_number, error);
    if (reading->may_be_endless && !wants_more(reading, seen))
      return READ_END;
  }
  if (batch->failed) {
    *error = batch->error;
    return fail_at(reading, batch->lines, error);
  }
  study->other_records += batch->other_records;
  reading->lines_read += batch->lines;
  if (progress_due())
    show_progress(study);
  return READ_OK;
}

static bool read_file(Reading *reading, const char *path, Error *error) {
  reading->lines = lines_open_records(path, error);
  if (!reading->lines)
    return false;
  // A stored file is read to its end, since more experiments may follow.
  struct stat status;
  reading->may_be_endless =
      fstat(lines_descriptor(reading->lines), &status) != 0 || !S_ISREG(status.st_mode);
  reading->lines_read = reading->needless_results = 0;
  reading->dismissed = (Names){0};
  const uint64_t jobs = reading->study->settings->jobs;
  const BlockWork work = {reading, jobs < MAX_THREADS ? jobs : MAX_THREADS, parse, apply};
  const bool succeeded = blocks_run(reading->lines, &work, error);
  lines_close(reading->lines);
  names_free(&reading->dismissed);
  return succeeded;
}

bool read_results(Study *study, Error *error) {
  const Settings *const settings = study->settings;
  Reading reading = {.study = study};
  bool succeeded = observer_start(&reading.observers[0], settings, error);
  for (size_t i = 0; succeeded && i < settings->files.count; i++) {
    study->side = settings->sides_are_files ? (Side)i : SIDE_NEITHER;
    succeeded = read_file(&reading, settings->files.items[i], error);
  }
  for (size_t i = 0; i < MAX_THREADS; i++)
    observer_free(&reading.observers[i]);
  progress_clear();
  if (succeeded)
    study_finish(study);
  return succeeded;
}
