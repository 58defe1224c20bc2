// Errors. A function that can fail takes an Error last and returns false or NULL after filling it.
// Callers add the place, and main reports it on one line.
#ifndef ROY_CORE_ERROR_H
#define ROY_CORE_ERROR_H

#include "core/span.h"

typedef struct {
  char message[1024];
  bool reader_gone; // standard output was closed: a reason to stop, but no fault
} Error;

void error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_append(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// `return FAIL(error, "...")`. Macros, so that the static analyser sees the false.
#define FAIL(error, ...) (error_set((error), __VA_ARGS__), false)

// Puts "FILE:LINE: " before the message.
void error_locate(Error *error, const char *file, uint64_t line);
#define FAIL_AT(error, file, line, ...)                                                            \
  (error_set((error), __VA_ARGS__), error_locate((error), (file), (line)), false)

// Finds the known name that a wrong one was meant to be. Starts as {.wrong = name}.
typedef struct {
  Span wrong, best;
  size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, Span known);

// Appends `; did you mean "health"?` when a name came close enough.
void error_suggest(Error *error, const Suggestion *suggestion);

// Appends a suggestion from the NULL-terminated list or, when none is close, the whole list.
void error_offer(Error *error, Span wrong, const char *const *known);

// Writes "roy-NAME: message" to standard error, with control characters made visible.
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
