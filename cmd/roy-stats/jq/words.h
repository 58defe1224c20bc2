// The words of a jq program.
#ifndef ROY_STATS_JQ_WORDS_H
#define ROY_STATS_JQ_WORDS_H

#include "core/span.h"

#include <ctype.h>

static inline bool starts_word(char c) { return isalpha((unsigned char)c) || c == '_'; }
static inline bool in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }
static inline bool starts_path(const char *at) { return at[0] == '.' && starts_word(at[1]); }

static inline const char *skip_spaces(const char *at) { return at + strspn(at, " \t\n"); }

static inline Span take_word(const char **at) {
  const char *const start = *at;
  while (in_word(**at))
    ++*at;
  return (Span){start, (size_t)(*at - start)};
}

#endif
