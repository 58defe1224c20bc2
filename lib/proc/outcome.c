#include "proc/outcome.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>

void outcome_set(Outcome *outcome, OutcomeKind kind, int code, const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  outcome->kind = kind;
  outcome->code = code;
  outcome->message.length = 0;
  buffer_add_text(&outcome->message, message);
}

void outcome_set_status(Outcome *outcome, int status) {
  if (WIFSIGNALED(status))
    outcome_set(outcome, OUTCOME_SIGNAL, WTERMSIG(status), "died of signal %d (%s)",
                WTERMSIG(status), strsignal(WTERMSIG(status)));
  else if (WEXITSTATUS(status) == 0)
    outcome_set(outcome, OUTCOME_EXIT, 0, "exited without a reply");
  else
    outcome_set(outcome, OUTCOME_EXIT, WEXITSTATUS(status), "exited with status %d",
                WEXITSTATUS(status));
}

void outcome_set_timeout(Outcome *outcome, double seconds) {
  outcome_set(outcome, OUTCOME_TIMEOUT, 0, "timed out after %g s", seconds);
}

void outcome_describe(const Outcome *outcome, Buffer *text) {
  enum { LONGEST_QUOTE = 200 };
  buffer_add(text, buffer_span(&outcome->message));
  const Span tail = span_trim(outcome_tail(&outcome->err, LONGEST_QUOTE));
  if (tail.length == 0)
    return;
  const char *const newline = memrchr(tail.text, '\n', tail.length);
  const size_t start = newline ? (size_t)(newline + 1 - tail.text) : 0;
  buffer_add_text(text, ": ");
  buffer_add(text, (Span){tail.text + start, tail.length - start});
}

Span outcome_tail(const Buffer *text, size_t limit) {
  enum { MOST_CONTINUATION_BYTES = 3 };
  if (text->length <= limit)
    return buffer_span(text);
  Span tail = {text->text + text->length - limit, limit};
  for (int i = 0; i < MOST_CONTINUATION_BYTES && tail.length && (*tail.text & 0xC0) == 0x80; i++)
    tail = (Span){tail.text + 1, tail.length - 1};
  return tail;
}

void outcome_reset(Outcome *outcome) {
  outcome->kind = OUTCOME_OK;
  outcome->code = 0;
  outcome->is_cut = false;
  outcome->message.length = outcome->out.length = outcome->err.length = 0;
}

void outcome_free(Outcome *outcome) {
  buffer_free(&outcome->message);
  buffer_free(&outcome->out);
  buffer_free(&outcome->err);
  *outcome = (Outcome){0};
}
