#include "core/span.h"

#include "core/memory.h"

#include <ctype.h>
#include <strings.h>
#include <xxhash.h>

bool span_is_caseless(Span span, const char *text) {
  return span.length == strlen(text) &&
         (span.length == 0 || strncasecmp(span.text, text, span.length) == 0);
}

bool span_is_among(Span span, const char *words) {
  for (Span rest = span_of(words); rest.length;)
    if (span_equal(span_cut(&rest, ' '), span))
      return true;
  return false;
}

bool span_starts_with(Span span, const char *prefix) {
  const size_t length = strlen(prefix);
  return span.length >= length && span_is((Span){span.text, length}, prefix);
}

bool span_ends_with(Span span, const char *suffix) {
  const size_t length = strlen(suffix);
  return span.length >= length && span_is((Span){span.text + span.length - length, length}, suffix);
}

int span_compare(Span a, Span b) {
  const size_t shared = a.length < b.length ? a.length : b.length;
  const int order = shared ? memcmp(a.text, b.text, shared) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

Span span_trim(Span span) {
  while (span.length && isspace((unsigned char)span.text[span.length - 1]))
    span.length--;
  while (span.length && isspace((unsigned char)span.text[0]))
    span = (Span){span.text + 1, span.length - 1};
  return span;
}

Span span_cut(Span *rest, char separator) {
  if (rest->length == 0)
    return *rest;
  const char *const found = memchr(rest->text, separator, rest->length);
  const Span front = {rest->text, found ? (size_t)(found - rest->text) : rest->length};
  const size_t taken = front.length + (found != NULL);
  *rest = (Span){rest->text + taken, rest->length - taken};
  return front;
}

uint64_t span_hash(Span span) { return XXH3_64bits(span.text, span.length); }

char *span_copy(Span span) {
  char *const copy = allocate(span.length + 1, 1);
  if (span.length)
    memcpy(copy, span.text, span.length);
  return copy;
}
