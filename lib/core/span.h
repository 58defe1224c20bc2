// Borrowed text. A span owns nothing and need not end in a NUL.
#ifndef ROY_CORE_SPAN_H
#define ROY_CORE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *text;
  size_t length;
} Span;

// The arguments of a "%.*s".
#define SPAN_ARGS(span) (int)(span).length, (span).text

static inline Span span_of(const char *text) {
  const Span span = {text, strlen(text)};
  return span;
}

static inline bool span_equal(Span a, Span b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

static inline bool span_is(Span span, const char *text) { return span_equal(span, span_of(text)); }

bool span_is_caseless(Span span, const char *text);

// Whether it is one of the words, which spaces separate.
bool span_is_among(Span span, const char *words);

bool span_starts_with(Span span, const char *prefix);
bool span_ends_with(Span span, const char *suffix);
int span_compare(Span a, Span b);
Span span_trim(Span span);

// Takes the text before the next separator, or all of it, off the front of *rest.
Span span_cut(Span *rest, char separator);

// The same on every machine and in every release: stored records depend on it.
uint64_t span_hash(Span span);

// A NUL-terminated copy, which the caller frees.
char *span_copy(Span span);

#endif
