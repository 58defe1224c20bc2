// How every command starts and ends:
//
//   int status;
//   if (command_start(&command, argc, argv, &status))
//     status = command_finish(run(&settings, &verdicts, &error), &verdicts, &error);
//   command_free(&command);
//   return status;
#ifndef ROY_CORE_COMMAND_H
#define ROY_CORE_COMMAND_H

#include "core/options.h"

enum { EXIT_ANSWERED = 0, EXIT_FALSE = 1, EXIT_FAULT = 2, EXIT_UNDECIDED = 3 };

typedef enum { VERDICT_FALSE, VERDICT_TRUE, VERDICT_UNDECIDED } Verdict;

// What the exit status depends on.
typedef struct {
  bool gate; // --exit-status
  bool any_false, any_undecided;
  bool any_fault; // reported already, by a command that went on
} Verdicts;

static inline void verdicts_add(Verdicts *verdicts, Verdict verdict) {
  verdicts->any_false |= verdict == VERDICT_FALSE;
  verdicts->any_undecided |= verdict == VERDICT_UNDECIDED;
}

// Parses the options and ignores SIGPIPE. False, with the exit status, when nothing is left to do:
// after bad usage, --help, --version or a completion.
bool command_start(const Command *command, int argc, char **argv, int *status);

// Flushes standard output, reports the error unless `succeeded`, and returns the exit status.
// `verdicts` may be NULL.
int command_finish(bool succeeded, const Verdicts *verdicts, const Error *error);

// Frees the lists that parsing filled.
void command_free(const Command *command);

// Makes an empty list of files mean standard input.
void files_or_stdin(Texts *files);

#endif
