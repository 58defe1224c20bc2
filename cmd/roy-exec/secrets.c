#include "roy-exec/secrets.h"

#include "core/json_write.h"
#include "proc/outcome.h"

#include <ctype.h>

// Values such as "1" or "on" are in any text by chance, and somewhat longer ones inside its words.
enum { SHORTEST_VALUE = 4, SHORTEST_UNMISTAKABLE = 8 };

static bool is_in_word(Span text, size_t at) {
  return at < text.length && isalnum((unsigned char)text.text[at]);
}

// Whether text[at] carries on a word or a number, seen from the side opposite to `beyond`.
static bool continues(Span text, size_t at, size_t beyond) {
  return is_in_word(text, at) ||
         (at < text.length && text.text[at] == '.' && is_in_word(text, beyond));
}

// How many bytes at `at` are the value, or its start where the text or a quotation in it ends.
static size_t match(Span text, size_t at, Span value) {
  size_t length = 0;
  while (length < value.length && at + length < text.length &&
         text.text[at + length] == value.text[length])
    length++;
  const size_t end = at + length;
  const bool is_last =
      end == text.length || span_is((Span){text.text + end, text.length - end}, "\"");
  if (length < SHORTEST_VALUE || (length < value.length && !is_last))
    return 0;
  const bool stands_alone = !continues(text, at - 1, at - 2) && !continues(text, end, end + 1);
  return length >= SHORTEST_UNMISTAKABLE || stands_alone ? length : 0;
}

// How many bytes at the start of a tail are the end of the value.
static size_t match_cut(Span tail, Span value) {
  for (size_t length = value.length < tail.length ? value.length : tail.length;
       length >= SHORTEST_VALUE; length--)
    if (memcmp(tail.text, value.text + value.length - length, length) == 0)
      return length;
  return 0;
}

// The longest match, since one value may be the start of another.
static size_t find_value(Span text, size_t at, bool is_cut, const Words *variables, Span *name) {
  size_t longest = 0;
  for (size_t i = 0; i < variables->count; i++) {
    const char *const equals = strchr(variables->items[i], '=');
    const bool follows_cut = is_cut && at == 0;
    if (equals[1] != text.text[at] && !follows_cut)
      continue;
    const Span value = span_of(equals + 1);
    const size_t length = follows_cut ? match_cut(text, value) : match(text, at, value);
    if (length > longest) {
      longest = length;
      *name = (Span){variables->items[i], (size_t)(equals - variables->items[i])};
    }
  }
  return longest;
}

void put_captured(Buffer *out, const char *key, const Buffer *text, const Words *variables) {
  const Span tail = outcome_tail(text, TAIL_BYTES);
  Buffer shown = {0};
  for (size_t at = 0; at < tail.length;) {
    Span name = {0};
    const size_t length = find_value(tail, at, text->length >= TAIL_BYTES, variables, &name);
    if (length)
      buffer_printf(&shown, "${%.*s}", SPAN_ARGS(name));
    else
      buffer_add_char(&shown, tail.text[at]);
    at += length ? length : 1;
  }
  put_string(out, key, buffer_span(&shown));
  buffer_free(&shown);
}
