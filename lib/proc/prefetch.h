// A task passes from the caller's processor to a slot's and back, so it is never in the cache of
// the one that needs it. With quick tasks, waiting for memory would take longer than the work.
#ifndef ROY_PROC_PREFETCH_H
#define ROY_PROC_PREFETCH_H

#include <stddef.h>

// How many tasks ahead to ask for, and how much of each text.
enum { PREFETCH_TASKS = 4, PREFETCH_BYTES = 1024, CACHE_LINE_BYTES = 64 };

// For writing, which compilers do not ask of x86 by default.
static inline void prefetch_line(const char *line) {
#ifdef __x86_64__
  __asm__ volatile("prefetchw (%0)" : : "r"(line));
#else
  __builtin_prefetch(line, 1);
#endif
}

static inline void prefetch(const void *start, size_t size) {
  for (size_t at = 0; at < size && at < PREFETCH_BYTES; at += CACHE_LINE_BYTES)
    prefetch_line((const char *)start + at);
}

#endif
