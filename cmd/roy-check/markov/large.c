#include "large.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_BYTES = 4 << 20 };

// The advice covers whole pages, so that the mapping stays in one piece and can still grow.
static void *advised(void *items, size_t bytes) {
  if (bytes < LEAST_BYTES)
    return items;
  const size_t before = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)items - before, before + bytes, MADV_HUGEPAGE);
  return items;
}

void *large_allocate(size_t count, size_t size) {
  return advised(allocate(count, size), count * size);
}

void *large_reallocate(void *items, size_t count, size_t size) {
  return advised(reallocate(items, count, size), count * size);
}
