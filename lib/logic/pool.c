#include "logic/pool.h"

enum { CHUNK_BYTES = 16 << 10, ALIGNMENT = _Alignof(max_align_t) };

void *pool_allocate(Pool *pool, size_t size) {
  const size_t rounded = (size / ALIGNMENT + 1) * ALIGNMENT;
  if (pool->used + rounded > pool->room) {
    pool->room = rounded > CHUNK_BYTES ? rounded : CHUNK_BYTES;
    pool->used = 0;
    PUSH(pool->chunks, allocate(pool->room, 1));
  }
  char *const memory = pool->chunks.items[pool->chunks.count - 1] + pool->used;
  pool->used += rounded;
  return memory;
}

void *pool_copy(Pool *pool, const void *items, size_t size) {
  void *const copy = pool_allocate(pool, size);
  if (size)
    memcpy(copy, items, size);
  return copy;
}

// Every allocation has at least one zero byte to spare.
Span pool_keep(Pool *pool, Span text) {
  return (Span){pool_copy(pool, text.text, text.length), text.length};
}

void pool_free(Pool *pool) {
  for (size_t i = 0; i < pool->chunks.count; i++)
    free(pool->chunks.items[i]);
  free(pool->chunks.items);
  *pool = (Pool){0};
}
