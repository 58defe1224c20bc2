#include "roy-ltl/run.h"

#include "core/output.h"
#include "core/progress.h"
#include "core/threads.h"
#include "roy-ltl/judge.h"
#include "roy-ltl/writer.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <sys/stat.h>

// A file whose turn has not come holds back this much before it waits.
enum { MOST_HELD_BYTES = 1 << 20 };

typedef struct {
  const Requirements *requirements;
  TraceSettings reading;
  const char *const *files;
  size_t file_count;
  _Atomic size_t taken;
  Turns turns;
  _Atomic bool stopped;

  // These belong to the thread whose turn it is.
  Writer writer;
  Verdicts *verdicts;
  uint64_t rows;
  Error *error;
} Run;

typedef struct {
  Run *run;
  size_t file;
} Worker;

static bool write_findings(Run *run, Findings *findings, Error *error) {
  run->verdicts->any_false |= findings->any_false;
  run->verdicts->any_undecided |= findings->any_undecided;
  run->verdicts->any_fault |= findings->faults.length > 0;
  for (Span rest = buffer_span(&findings->faults); rest.length;)
    report("%s", span_cut(&rest, '\0').text);
  const bool written = writer_add(&run->writer, buffer_span(&findings->records), error);
  run->rows += findings->rows;
  findings->records.length = findings->faults.length = findings->rows = 0;
  if (progress_due())
    progress_show("%" PRIu64 " rows", run->rows);
  return written;
}

static bool take_findings(void *context, Findings *findings, Error *error) {
  const Worker *const worker = context;
  Run *const run = worker->run;
  if (run->turns.current != worker->file && findings->records.length < MOST_HELD_BYTES)
    return !run->stopped || FAIL(error, "stopped");
  turns_await(&run->turns, worker->file);
  return run->stopped ? FAIL(error, "stopped") : write_findings(run, findings, error);
}

static void work(void *context, size_t thread) {
  (void)thread;
  Run *const run = context;
  Worker worker = {run};
  Judge judge = {run->requirements, &run->reading, take_findings, &worker};
  while (!run->stopped && (worker.file = run->taken++) < run->file_count) {
    Error error = {0};
    const bool judged = judge_file(&judge, run->files[worker.file], &error);
    turns_await(&run->turns, worker.file);
    if (!run->stopped && !(write_findings(run, &judge.findings, &error) && judged)) {
      *run->error = error;
      run->stopped = true;
    }
    turns_pass(&run->turns);
  }
  judge_free(&judge);
}

// The reader of a stream flushes the output while it waits, so it must have that to itself.
static size_t workers_for(const Run *run) {
  for (size_t i = 0; i < run->file_count; i++) {
    struct stat status;
    if (strcmp(run->files[i], "-") == 0 ||
        (stat(run->files[i], &status) == 0 && !S_ISREG(status.st_mode)))
      return 1;
  }
  return run->file_count < run->reading.threads ? run->file_count : (size_t)run->reading.threads;
}

static bool judge_all(const Requirements *requirements, Verdicts *verdicts, Error *error) {
  static const char *const standard_input[] = {"-"};
  const LtlSettings *const settings = requirements->settings;
  const size_t first = settings->formula_files.count == 0;
  const bool has_files = settings->operands.count > first;
  Run run = {.requirements = requirements,
             .reading = settings->trace,
             .files = has_files ? settings->operands.items + first : standard_input,
             .file_count = has_files ? settings->operands.count - first : 1,
             .turns = TURNS_START,
             .verdicts = verdicts,
             .error = error};
  const size_t workers = workers_for(&run);
  run.reading.threads /= workers;
  writer_start(&run.writer, requirements);
  const bool judged =
      threads_run(workers, work, &run, error) && !run.stopped && writer_finish(&run.writer, error);
  writer_free(&run.writer);
  return judged;
}

bool ltl_run(const LtlSettings *settings, Verdicts *verdicts, Error *error) {
  Requirements requirements = {0};
  const bool judged = trace_settings_check(&settings->trace, error) &&
                      requirements_read(&requirements, settings, error) &&
                      judge_all(&requirements, verdicts, error);
  requirements_free(&requirements);
  return judged;
}
