// Numbers distinct byte strings from 0, in order of first appearance. Starts as {0}; owns copies.
#ifndef ROY_CORE_NAMES_H
#define ROY_CORE_NAMES_H

#include "core/error.h"

#define NAME_ABSENT SIZE_MAX

typedef struct {
  Span *items; // each ends in a NUL, and its text never moves
  size_t count, capacity;
  uint32_t *slots;
  size_t slot_count;
} Names;

// The name's number; it is new if that equals the count before the call.
size_t names_add(Names *names, Span name);
size_t names_find(const Names *names, Span name);

// Appends a "did you mean" for a name that was not found.
void names_suggest(const Names *names, Span wrong, Error *error);

void names_free(Names *names);

#endif
