#include "core/error.h"

#include "core/progress.h"
#include "core/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

// Formats into a copy first, since an argument may be the message itself.
__attribute__((format(printf, 2, 0))) static Error formatted(bool reader_gone, const char *format,
                                                             va_list arguments) {
  Error result = {.reader_gone = reader_gone};
  vsnprintf(result.message, sizeof result.message, format, arguments);
  return result;
}

static void append(Error *error, const char *text) {
  const size_t used = strlen(error->message);
  const size_t added = strnlen(text, sizeof error->message - 1 - used);
  memcpy(error->message + used, text, added);
  error->message[used + added] = '\0';
}

void error_set(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *error = formatted(false, format, arguments);
  va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Error prefixed = formatted(error->reader_gone, format, arguments);
  va_end(arguments);
  append(&prefixed, error->message);
  *error = prefixed;
}

void error_append(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Error tail = formatted(false, format, arguments);
  va_end(arguments);
  append(error, tail.message);
}

void error_locate(Error *error, const char *file, uint64_t line) {
  error_prefix(error, "%s:%" PRIu64 ": ", file, line);
}

enum { LONGEST_SUGGESTION = 64 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Optimal string alignment: a swap of neighbours is one edit, and a change of case is none.
static size_t edit_distance(Span a, Span b) {
  size_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
  for (size_t i = 0; i <= a.length; i++)
    for (size_t j = 0; j <= b.length; j++) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                         cost[i - 1][j - 1] + !same_letter(a.text[i - 1], b.text[j - 1]));
      if (i > 1 && j > 1 && same_letter(a.text[i - 1], b.text[j - 2]) &&
          same_letter(a.text[i - 2], b.text[j - 1]))
        cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[a.length][b.length];
}

void suggestion_consider(Suggestion *suggestion, Span known) {
  const Span wrong = suggestion->wrong;
  if (wrong.length > LONGEST_SUGGESTION || known.length > LONGEST_SUGGESTION)
    return;
  const size_t distance = edit_distance(wrong, known);
  const bool close = distance <= (wrong.length + 1) / 3;
  if (close && (!suggestion->best.text || distance < suggestion->distance)) {
    suggestion->best = known;
    suggestion->distance = distance;
  }
}

void error_suggest(Error *error, const Suggestion *suggestion) {
  if (suggestion->best.text)
    error_append(error, "; did you mean \"%.*s\"?", SPAN_ARGS(suggestion->best));
}

void error_offer(Error *error, Span wrong, const char *const *known) {
  Suggestion suggestion = {.wrong = wrong};
  for (const char *const *name = known; *name; name++)
    suggestion_consider(&suggestion, span_of(*name));
  error_suggest(error, &suggestion);
  for (const char *const *name = known; *name && !suggestion.best.text; name++)
    error_append(error, "%s%s", name == known ? "; expected " : name[1] ? ", " : " or ", *name);
}

void report(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Error note = formatted(false, format, arguments);
  va_end(arguments);

  Buffer line = {0};
  text_add(&line, span_of(note.message));
  progress_clear();
  fprintf(stderr, "%s: %s\n", program_invocation_short_name, buffer_string(&line));
  buffer_free(&line);
}
