#include "model/explore/region.h"

#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

bool region_reserve(Region *region, size_t size) {
  void *const bytes =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED)
    return false;
  // Random access to a large table spends most of its time on page walks otherwise.
  if (size >= HUGE_PAGE)
    madvise(bytes, size, MADV_HUGEPAGE);
  *region = (Region){bytes, size};
  return true;
}

void region_discard(Region *region) {
  if (region->bytes)
    madvise(region->bytes, region->size, MADV_DONTNEED);
}

void region_discard_front(Region *region, size_t end, size_t *done) {
  end -= end % HUGE_PAGE;
  if (end > *done)
    madvise((char *)region->bytes + *done, end - *done, MADV_DONTNEED);
  *done = end;
}

void region_free(Region *region) {
  if (region->bytes)
    munmap(region->bytes, region->size);
  *region = (Region){0};
}
