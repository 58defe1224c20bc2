// How a run of a program, or one request to a persistent program, ended.
#ifndef ROY_PROC_OUTCOME_H
#define ROY_PROC_OUTCOME_H

#include "core/buffer.h"

typedef enum {
  OUTCOME_OK,
  OUTCOME_EXIT,       // `code` is the status; 0 if a persistent program left without a reply
  OUTCOME_SIGNAL,     // `code` is the signal
  OUTCOME_TIMEOUT,    // the program's timeout passed
  OUTCOME_BAD_OUTPUT, // `message` says what was wrong
  OUTCOME_NOT_RUN     // `code` is the errno
} OutcomeKind;

// The most that a reply may hold, and how much is kept of the end of standard error.
enum { MAX_REPLY_BYTES = 16 << 20, TAIL_BYTES = 8 << 10 };

// Starts as {0} and owns its buffers.
typedef struct {
  OutcomeKind kind;
  int code;
  Buffer message;  // unless OK, a phrase such as "exited with status 3"
  Buffer out, err; // what it wrote; for a request, filled only after a fault
  bool is_cut;     // the start of `out` was dropped
} Outcome;

void outcome_set(Outcome *outcome, OutcomeKind kind, int code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// From a status of waitpid that is not a success.
void outcome_set_status(Outcome *outcome, int status);
void outcome_set_timeout(Outcome *outcome, double seconds);

// For a one-line error: the message, then the last line of standard error if there is one.
void outcome_describe(const Outcome *outcome, Buffer *text);

// At most `limit` bytes from the end, starting on a whole character.
Span outcome_tail(const Buffer *text, size_t limit);

void outcome_reset(Outcome *outcome);
void outcome_free(Outcome *outcome);

#endif
