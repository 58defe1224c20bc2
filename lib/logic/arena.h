// The owner of syntax trees and compiled terms, which are freed all at once. Starts as {0}. One
// thread at a time may add to an arena; any number may read what it holds.
#ifndef ROY_LOGIC_ARENA_H
#define ROY_LOGIC_ARENA_H

#include "core/memory.h"
#include "core/span.h"

typedef struct {
  ARRAY(char *) chunks;
  size_t used, room; // of the last chunk

  // The compilation under way, which resolvers may re-enter.
  size_t depth, steps;
  bool located; // its error has a place already
} Arena;

// Zeroed, and aligned for any type.
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));

void *arena_copy(Arena *arena, const void *items, size_t size) __attribute__((returns_nonnull));

// A copy with a NUL after it.
Span arena_keep(Arena *arena, Span text);

void arena_free(Arena *arena);

#endif
