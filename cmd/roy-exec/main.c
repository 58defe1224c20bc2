// roy-exec: runs jobs in parallel and writes their results in job order.
#include "core/command.h"
#include "proc/interrupt.h"
#include "roy-exec/runner.h"

static bool check(const Settings *settings, bool keep_given, Error *error) {
  if (!settings->workdir && (keep_given || settings->enter_workdir))
    return FAIL(error, "--%s needs --workdir", keep_given ? "keep" : "enter-workdir");
  if (settings->persistent && settings->one_shot)
    return FAIL(error, "--persistent and --one-shot exclude each other");
  return true;
}

int main(int argc, char **argv) {
  static const char *const keeps[] = {"all", "failed", "none", NULL};
  Settings settings = {.max_errors = 100, .keep = KEEP_ALL};
  bool keep_given = false;
  const Option options[] = {
      option_jobs(&settings.slots),
      {"file", 'f', "SPEC", "run jobs as this experiment file says; may be repeated",
       .texts = &settings.specs},
      {"timeout", 't', "SECONDS", "end a job after this long, whatever its experiment says",
       .seconds = &settings.timeout},
      {"persistent", 'p', NULL, "keep executors up: one line in, one line out",
       .flag = &settings.persistent},
      {"one-shot", 0, NULL, "start an executor for each job, whatever its experiment says",
       .flag = &settings.one_shot},
      {"exit-code", 0, NULL, "any program is an executor: the pred ok is \"exited 0\"",
       .flag = &settings.exit_code},
      {"fail-codes", 0, "CODES", "as --exit-code, but only these (1,10-12) fail; others are errors",
       .text = &settings.fail_codes},
      {"workdir", 'w', "DIR", "give each job a fresh folder under DIR, as ROY_DIR",
       .text = &settings.workdir},
      {"enter-workdir", 0, NULL, "start each job in its own folder",
       .flag = &settings.enter_workdir},
      {"keep", 0, "WHICH", "the jobs' folders to keep: all (default), failed or none",
       .choice = &settings.keep, .choices = keeps, .given = &keep_given},
      {"resume", 'r', "FILE", "append results to FILE, and reuse those already in it",
       .text = &settings.resume},
      {"retries", 0, "N", "run an errored job again, up to N times", .count = &settings.retries,
       .most = 1e6},
      {"max-errors", 0, "N", "stop after N errors in a row (default: 100; 0 or inf: never)",
       .count = &settings.max_errors, .endless = true},
      {"quiet", 'q', NULL, "show no progress and no count of reused results",
       .flag = &settings.quiet},
      {0}};
  const Command command = {.name = "roy-exec",
                           .usage = "[OPTION]... [JOBS]... [-- CMD...]",
                           .summary = "Run jobs in parallel and write their results in job order.",
                           .options = options,
                           .operands = &settings.files,
                           .program = &settings.command};
  int status;
  if (command_start(&command, argc, argv, &status)) {
    Error error = {0};
    files_or_stdin(&settings.files);
    const bool succeeded = check(&settings, keep_given, &error) && runner_run(&settings, &error);
    status = command_finish(succeeded, NULL, &error);
  }
  command_free(&command);
  interrupt_resend();
  return status;
}
