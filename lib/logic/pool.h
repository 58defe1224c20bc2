// The owner of syntax trees and compiled terms, which are freed all at once. Starts as {0}. One
// thread at a time may add to a pool; any number may read what it holds.
#ifndef ROY_LOGIC_POOL_H
#define ROY_LOGIC_POOL_H

#include "core/memory.h"
#include "core/span.h"

typedef struct {
  ARRAY(char *) chunks;
  size_t used, room; // of the last chunk

  // The compilation under way, which resolvers may re-enter.
  size_t depth, steps;
  bool located; // its error has a place already
} Pool;

// Zeroed, and aligned for any type.
void *pool_allocate(Pool *pool, size_t size) __attribute__((returns_nonnull));

void *pool_copy(Pool *pool, const void *items, size_t size) __attribute__((returns_nonnull));

// A copy with a NUL after it.
Span pool_keep(Pool *pool, Span text);

void pool_free(Pool *pool);

#endif
