// Arrays by state or by branch. They are read all over, so huge pages save much of the time.
#ifndef ROY_MARKOV_LARGE_H
#define ROY_MARKOV_LARGE_H

#include "core/memory.h"

// As allocate and reallocate.
void *large_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *large_reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
