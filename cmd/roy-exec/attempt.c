#include "roy-exec/attempt.h"

#include "campaign/dismissal.h"
#include "core/json_write.h"
#include "core/lines.h"
#include "core/progress.h"
#include "proc/interrupt.h"
#include "roy-exec/status.h"
#include "roy-exec/workdir.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>

#define REPLY_FILE "reply.json"

// A program that replies in a file may chatter, but not without end.
enum { MOST_CHATTER_BYTES = 1 << 30 };

struct Scratch {
  JsonParser *parser;
  Buffer variables, text;
  double started_at;
  bool was_terse; // the slot's last job wrote little, so the next probably will
  DismissalWatch dismissals;
};

static void drop_folder(Job *job) {
  if (job->folder && workdir_remove(job->folder)) {
    free(job->folder);
    job->folder = NULL;
  }
}

// Removes the folder of an attempt that no result will name.
static void abandon(Task *task) {
  Job *const job = job_of(task);
  drop_folder(job);
  free(job->folder);
  job->folder = NULL;
}

// A persistent executor's environment is fixed, so its requests name the folder.
static void tell_folder(Task *task, bool has_members) {
  const Job *const job = job_of(task);
  task->request.length = job->input_length - strlen("}\n");
  buffer_add_text(&task->request, has_members ? ",\"dir\":" : "\"dir\":");
  put_text(&task->request, NULL, job->folder);
  buffer_add_text(&task->request, "}\n");
}

static bool make_folder(const Attempts *attempts, Scratch *scratch, Task *task, Error *error) {
  Job *const job = job_of(task);
  abandon(task);
  task->request.length = job->input_length - strlen("}\n");
  buffer_add_text(&task->request, "}\n");
  const Json *const input = json_parse(scratch->parser, buffer_span(&task->request), error);
  Buffer label = {0};
  buffer_printf(&label, "%.*s-%" PRIu64, SPAN_ARGS(json_string(json_get(input, "experiment_name"))),
                job->campaign);
  if (task->id != TASK_NO_ID)
    buffer_printf(&label, "-%" PRIu64, task->id);
  const bool made = workdir_make(attempts->workdir, buffer_span(&label), &scratch->text, error);
  buffer_free(&label);
  if (!made)
    return false;
  job->folder = span_copy(buffer_span(&scratch->text));
  if (task->program->persistent)
    tell_folder(task, input && input->count);
  return true;
}

static bool excuse(void *context, size_t slot, Task *task) {
  const Attempts *const attempts = context;
  if (!dismissal_is_posted(&attempts->scratch[slot].dismissals, job_of(task)->dismissal_key))
    return false;
  abandon(task);
  status_skipped(task);
  status_end_line(task);
  return true;
}

static bool prepare(void *context, size_t slot, Task *task, Error *error) {
  const Attempts *const attempts = context;
  Scratch *const scratch = &attempts->scratch[slot];
  if (attempts->journal)
    scratch->started_at = clock_seconds();
  return !attempts->workdir || make_folder(attempts, scratch, task, error);
}

static bool accept_reply(void *context, size_t slot, Task *task, const Json *reply, Error *error) {
  const Attempts *const attempts = context;
  (void)slot;
  return status_from_reply(task, reply, (Keep)attempts->settings->keep, error);
}

// The reply file if the job left one, and else what it printed.
static bool find_reply(Scratch *scratch, const Task *task, Span *reply, Error *problem) {
  const char *const folder = job_of(task)->folder;
  struct stat status;
  if (folder)
    path_join(&scratch->variables, folder, span_of(REPLY_FILE));
  if (!folder || stat(buffer_string(&scratch->variables), &status) < 0) {
    *reply = buffer_span(&task->outcome.out);
    if (span_starts_with(*reply, "\xef\xbb\xbf"))
      *reply = (Span){reply->text + 3, reply->length - 3};
    if (span_trim(*reply).length == 0)
      return FAIL(problem, "exited without a reply; to judge by exit status, use --exit-code");
    return !task->outcome.is_cut ||
           FAIL(problem, "wrote more than %d MiB to standard output", MAX_REPLY_BYTES >> 20);
  }
  if (!S_ISREG(status.st_mode) || status.st_size > MAX_REPLY_BYTES)
    return FAIL(problem, REPLY_FILE " is not a file of at most %d MiB", MAX_REPLY_BYTES >> 20);
  scratch->text.length = 0;
  const bool was_read = file_read(buffer_string(&scratch->variables), &scratch->text, problem);
  *reply = buffer_span(&scratch->text);
  return was_read;
}

static bool read_reply(const Attempts *attempts, Scratch *scratch, Task *task, Error *problem) {
  Span text;
  if (!find_reply(scratch, task, &text, problem))
    return false;
  const Json *const reply = json_parse(scratch->parser, text, problem);
  if (!reply) {
    error_prefix(problem, "its reply is ");
    return false;
  }
  const Json *const id = json_get(reply, "id");
  return (!id || id->type == JSON_NULL || task_matches_id(task, id, problem)) &&
         status_from_reply(task, reply, (Keep)attempts->settings->keep, problem);
}

static void judge(const Attempts *attempts, Scratch *scratch, Task *task) {
  const Recipe *const recipe = &job_of(task)->shared->recipe;
  Outcome *const outcome = &task->outcome;
  if (recipe->exit_code && outcome->kind == OUTCOME_EXIT &&
      (!recipe->fail_codes.given || recipe->fail_codes.has[outcome->code]))
    outcome->kind = OUTCOME_OK;
  if (outcome->kind != OUTCOME_OK)
    return;
  Error problem;
  if (recipe->exit_code)
    status_from_exit_code(task, (Keep)attempts->settings->keep);
  else if (!read_reply(attempts, scratch, task, &problem))
    outcome_set(outcome, OUTCOME_BAD_OUTPUT, 0, "%s", problem.message);
}

static bool run_once(void *context, size_t slot, size_t place, Task *task, RunSettings run,
                     Error *error) {
  const Attempts *const attempts = context;
  Scratch *const scratch = &attempts->scratch[slot];
  const Job *const job = job_of(task);
  Program program = *task->program;
  Buffer *const variables = &scratch->variables;
  variables->length = 0;
  buffer_printf(variables, "ROY_SLOT=%zu%c", place, '\0');
  if (job->folder)
    buffer_printf(variables, "ROY_DIR=%s%cROY_REPLY=%s/" REPLY_FILE "%c", job->folder, '\0',
                  job->folder, '\0');
  if (job->folder && attempts->settings->enter_workdir) {
    program.folder = job->folder;
    buffer_printf(variables, "PWD=%s%c", job->folder, '\0');
  }
  job_add_variables(variables, json_parse(scratch->parser, run.input, error));

  const bool exit_code = job->shared->recipe.exit_code;
  run.variables = buffer_span(variables);
  run.kept_out = exit_code ? TAIL_BYTES : MAX_REPLY_BYTES;
  run.most_out = exit_code ? 0 : job->folder ? MOST_CHATTER_BYTES : MAX_REPLY_BYTES;
  run.is_terse = scratch->was_terse;
  if (!run_program(&program, &run, &task->outcome, error))
    return false;
  scratch->was_terse = task->outcome.out.length + task->outcome.err.length < TAIL_BYTES;
  judge(attempts, scratch, task);
  return true;
}

// A scheduler or a shutdown signals the job and this process together, in either order. Recording
// that as the job's own error would keep --resume from running it.
static bool shares_our_signal(const Outcome *outcome) {
  enum { SHELL_OFFSET = 128, SKEW_MILLISECONDS = 100 };
  const int number = outcome->kind == OUTCOME_SIGNAL ? outcome->code : outcome->code - SHELL_OFFSET;
  if (number == SIGTERM || number == SIGINT || number == SIGHUP || number == SIGKILL)
    poll(&(struct pollfd){.fd = interrupt_descriptor(), .events = POLLIN}, 1, SKEW_MILLISECONDS);
  return interrupt_signal();
}

static bool conclude(void *context, size_t slot, Task *task, bool *again, Error *error) {
  const Attempts *const attempts = context;
  Job *const job = job_of(task);
  const bool errored = task->outcome.kind != OUTCOME_OK;
  if (shares_our_signal(&task->outcome))
    return FAIL(error, "interrupted");
  *again = ++job->attempts <= attempts->settings->retries && errored;
  if (*again)
    return true;
  if (errored)
    status_from_fault(task);
  if (!status_keeps_folder(job, (Keep)attempts->settings->keep))
    drop_folder(job);
  status_end_line(task);
  if (task->outcome.out.capacity > TAIL_BYTES)
    buffer_free(&task->outcome.out); // the result may have long to wait for its turn
  return !attempts->journal ||
         journal_add_early(attempts->journal, task, attempts->scratch[slot].started_at, error);
}

bool attempts_open(Attempts *attempts, const Settings *settings, Journal *journal,
                   PoolSettings *pool, Error *error) {
  *attempts = (Attempts){.settings = settings, .journal = journal};
  attempts->scratch = allocate(settings->slots, sizeof *attempts->scratch);
  for (size_t i = 0; i < settings->slots; i++)
    attempts->scratch[i].parser = json_parser_new();
  *pool = (PoolSettings){.slots = settings->slots,
                         .data_size = sizeof(Job),
                         .context = attempts,
                         .accept = accept_reply,
                         .run_once = run_once,
                         .excuse = journal ? NULL : excuse, // its file must be whole
                         .prepare = prepare,
                         .conclude = conclude,
                         .abandon = abandon};
  if (settings->workdir)
    attempts->workdir = workdir_open(settings->workdir, error);
  return !settings->workdir || attempts->workdir;
}

void attempts_free(Attempts *attempts) {
  for (size_t i = 0; attempts->scratch && i < attempts->settings->slots; i++) {
    json_parser_free(attempts->scratch[i].parser);
    buffer_free(&attempts->scratch[i].variables);
    buffer_free(&attempts->scratch[i].text);
  }
  free(attempts->scratch);
  free(attempts->workdir);
}
