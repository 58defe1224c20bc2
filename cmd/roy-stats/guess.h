// Looking up names that mostly come in the same order as on the line before.
#ifndef ROY_STATS_GUESS_H
#define ROY_STATS_GUESS_H

#include "core/names.h"

// As names_add, but without hashing when the name's number is `guess`.
static inline size_t names_add_guessing(Names *names, Span name, size_t guess) {
  if (guess < names->count && span_equal(names->items[guess], name))
    return guess;
  return names_add(names, name);
}

#endif
