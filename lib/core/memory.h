// Allocation and growing arrays. Running out of memory here ends the process with status 2, the
// one exit inside lib. Code that can do better, such as a state store, allocates for itself.
#ifndef ROY_CORE_MEMORY_H
#define ROY_CORE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed; release with free.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

// Raises *capacity to at least `needed`, geometrically.
void *grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

// Starts as {0}; release with free(array.items). The macros evaluate `array` more than once.
#define ARRAY(type)                                                                                \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

#define RESERVE(array, needed)                                                                     \
  do {                                                                                             \
    if ((needed) > (array).capacity || !(array).items)                                             \
      (array).items = grow((array).items, &(array).capacity, (needed), sizeof *(array).items);     \
  } while (0)

#define PUSH(array, ...)                                                                           \
  do {                                                                                             \
    RESERVE(array, (array).count + 1);                                                             \
    (array).items[(array).count] = (__VA_ARGS__);                                                  \
    (array).count++;                                                                               \
  } while (0)

#endif
