#include "core/command.h"

#include "core/output.h"
#include "core/progress.h"
#include "core/usage.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

bool command_start(const Command *command, int argc, char **argv, int *status) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN); // a file size limit then reads as a full disk does
  *status = EXIT_ANSWERED;
  if (argc > 1 && strcmp(argv[1], "--complete") == 0) {
    usage_complete(command, argc - 1, argv + 1);
    return false;
  }
  Error error = {0};
  switch (options_parse(command, argc, argv, &error)) {
  case OPTIONS_READ:
    return true;
  case OPTIONS_HELP:
    usage_help(command);
    break;
  case OPTIONS_VERSION:
    printf("%s %s\n", command->name, ROY_VERSION);
    break;
  case OPTIONS_BAD:
    *status = command_finish(false, NULL, &error);
    break;
  }
  if (fflush(stdout) != 0 && errno != EPIPE) {
    report("standard output: %s", strerror(errno));
    *status = EXIT_FAULT;
  }
  return false;
}

int command_finish(bool succeeded, const Verdicts *verdicts, const Error *error) {
  progress_clear();
  Error flush_error = {0};
  const bool flushed = output_flush(&flush_error);
  const Error *const cause = !succeeded ? error : !flushed ? &flush_error : NULL;
  if (cause && !cause->reader_gone) {
    report("%s", cause->message);
    return EXIT_FAULT;
  }
  if (verdicts && verdicts->any_fault)
    return EXIT_FAULT;
  if (!verdicts || !verdicts->gate)
    return EXIT_ANSWERED;
  if (verdicts->any_false)
    return EXIT_FALSE;
  return verdicts->any_undecided || !succeeded ? EXIT_UNDECIDED : EXIT_ANSWERED;
}

static void texts_free(Texts *texts) {
  if (!texts)
    return;
  free(texts->items);
  *texts = (Texts){0};
}

void command_free(const Command *command) {
  for (const Option *option = command->options; option->name; option++)
    texts_free(option->texts);
  texts_free(command->operands);
  texts_free(command->program);
}

void files_or_stdin(Texts *files) {
  if (files->count == 0)
    PUSH(*files, "-");
}
