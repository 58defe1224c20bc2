#include "core/memory.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void *or_exit(void *memory) {
  if (memory)
    return memory;
  dprintf(STDERR_FILENO, "%s: out of memory\n", program_invocation_short_name);
  _exit(2);
}

void *allocate(size_t count, size_t size) {
  return or_exit(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *items, size_t count, size_t size) {
  return or_exit(reallocarray(items, count ? count : 1, size ? size : 1));
}

void *grow(void *items, size_t *capacity, size_t needed, size_t size) {
  const size_t doubled = *capacity < 4 ? 8 : 2 * *capacity;
  *capacity = needed > doubled ? needed : doubled;
  return reallocate(items, *capacity, size);
}
