#include "roy-exec/runner.h"

#include "core/output.h"
#include "core/progress.h"
#include "core/text.h"
#include "proc/interrupt.h"
#include "roy-exec/attempt.h"
#include "roy-exec/delivery.h"
#include "roy-exec/intake.h"

#include <inttypes.h>
#include <unistd.h>

enum { FLUSH_BYTES = 128 << 10 };

typedef struct {
  const Settings *settings;
  Recipes recipes;
  Attempts attempts;
  Intake intake;
  Journal *journal;
  Pool *pool;
  uint64_t results, fresh_results, errors, errors_in_a_row;
  uint64_t results_at_wait;
  double started_at, waited_at;
} Runner;

// The file comes first: a result that was seen must never be missing from it.
static bool flush(Runner *runner, Error *error) {
  if (!runner->journal || journal_flush(runner->journal, error))
    return delivery_flush(error);
  output_buffer()->length = 0;
  return false;
}

static bool count_errors(Runner *runner, const Task *task, Error *error) {
  const Job *const job = job_of(task);
  if (job->skipped)
    return true;
  runner->results++;
  runner->errors += job->errored;
  if (job->reused)
    return true;
  runner->fresh_results++;
  runner->errors_in_a_row = job->errored ? runner->errors_in_a_row + 1 : 0;
  if (!job->errored || runner->errors_in_a_row != runner->settings->max_errors)
    return true;
  Buffer cause = {0};
  outcome_describe(&task->outcome, &cause);
  error_set(error, "stopped after %" PRIu64 " error%s in a row (see --max-errors); the last: %s",
            runner->errors_in_a_row, runner->errors_in_a_row == 1 ? "" : "s",
            buffer_string(&cause));
  buffer_free(&cause);
  return false;
}

static bool emit(Runner *runner, const Task *task, Error *error) {
  if (job_of(task)->shared)
    job_of(task)->shared->users--;
  if (runner->journal && !journal_add(runner->journal, task, error))
    return false;
  buffer_add(output_buffer(), buffer_span(&task->answer));
  return count_errors(runner, task, error) &&
         (output_buffer()->length < FLUSH_BYTES || flush(runner, error));
}

static bool emit_finished(Runner *runner, Error *error) {
  for (const Task *task; (task = pool_take(runner->pool));)
    if (!emit(runner, task, error))
      return false;
  return true;
}

static void show_progress(const Runner *runner) {
  if (runner->settings->quiet || !progress_due())
    return;
  Buffer text = {0};
  text_add_count(&text, runner->results);
  buffer_add_text(&text, " results, ");
  text_add_count(&text, runner->errors);
  const double seconds = clock_seconds() - runner->started_at;
  progress_show("%s errors, %.1f a second", buffer_string(&text),
                (double)runner->fresh_results / seconds);
  buffer_free(&text);
}

// When quick jobs finish one by one, waking for each takes processor time from them.
static void let_results_gather(Runner *runner) {
  enum { FEW_RESULTS = 32, PAUSE_MICROSECONDS = 4000 };
  const uint64_t results = runner->results - runner->results_at_wait;
  const double seconds = clock_seconds() - runner->waited_at;
  runner->results_at_wait = runner->results;
  runner->waited_at += seconds;
  if (results > 0 && results < FEW_RESULTS && seconds < 1e-3 * (double)results &&
      !runner->recipes.any_persistent &&
      pool_pending(runner->pool) > FEW_RESULTS * runner->settings->slots)
    usleep(PAUSE_MICROSECONDS);
}

static bool is_open(IntakeStatus status) { return status < INTAKE_ENDED; }

static bool run_jobs(Runner *runner, Error *error) {
  Error input_error = {0};
  IntakeStatus status = INTAKE_MORE;
  for (;;) {
    if (is_open(status)) {
      status = intake_some(&runner->intake, &input_error);
      if (status == INTAKE_FAILED)
        break;
      pool_dispatch(runner->pool);
    }
    if (!emit_finished(runner, error))
      return false;
    if (!is_open(status) && pool_pending(runner->pool) == 0)
      break;
    show_progress(runner);
    const bool has_room = status == INTAKE_FULL && pool_wants_more(runner->pool);
    if ((status == INTAKE_MORE || has_room) && !interrupt_signal())
      continue;
    const int input = status == INTAKE_WAITING ? intake_descriptor(&runner->intake) : -1;
    if (!flush(runner, error))
      return false;
    let_results_gather(runner);
    if (!pool_wait(runner->pool, input, error))
      return false;
  }
  *error = input_error;
  return status == INTAKE_ENDED;
}

// Whatever stopped the run, the results that were ready are written, and the first fault is told.
static bool wind_up(Runner *runner, bool succeeded, Error *error) {
  Error late = {0};
  if (!succeeded)
    pool_stop(runner->pool);
  bool finished = flush(runner, &late);
  if (finished && interrupt_signal())
    finished = emit_finished(runner, &late) && flush(runner, &late);
  output_buffer()->length = 0;
  if (succeeded && !finished)
    *error = late;
  if (runner->journal && !journal_finish(runner->journal, succeeded, &late)) {
    *error = late;
    return false;
  }
  return (succeeded && finished) || interrupt_signal();
}

static bool set_up(Runner *runner, Error *error) {
  const Settings *const settings = runner->settings;
  if (!recipes_open(&runner->recipes, settings, error))
    return false;
  if (settings->resume && !(runner->journal = journal_open(settings, error)))
    return false;
  PoolSettings pool_settings;
  if (!attempts_open(&runner->attempts, settings, runner->journal, &pool_settings, error) ||
      !interrupt_catch(error) || !(runner->pool = pool_new(&pool_settings, error)))
    return false;
  runner->intake = (Intake){&settings->files, &runner->recipes, runner->journal, runner->pool};
  delivery_start();
  return true;
}

bool runner_run(const Settings *settings, Error *error) {
  Runner runner = {.settings = settings, .started_at = clock_seconds()};
  const bool succeeded =
      set_up(&runner, error) && wind_up(&runner, run_jobs(&runner, error), error);
  pool_free(runner.pool);
  intake_free(&runner.intake);
  attempts_free(&runner.attempts);
  journal_free(runner.journal);
  recipes_free(&runner.recipes);
  return succeeded;
}
