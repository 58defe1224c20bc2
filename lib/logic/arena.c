#include "logic/arena.h"

enum { CHUNK_BYTES = 16 << 10, ALIGNMENT = _Alignof(max_align_t) };

void *arena_allocate(Arena *arena, size_t size) {
  const size_t rounded = (size / ALIGNMENT + 1) * ALIGNMENT;
  if (arena->used + rounded > arena->room) {
    arena->room = rounded > CHUNK_BYTES ? rounded : CHUNK_BYTES;
    arena->used = 0;
    PUSH(arena->chunks, allocate(arena->room, 1));
  }
  char *const memory = arena->chunks.items[arena->chunks.count - 1] + arena->used;
  arena->used += rounded;
  return memory;
}

void *arena_copy(Arena *arena, const void *items, size_t size) {
  void *const copy = arena_allocate(arena, size);
  if (size)
    memcpy(copy, items, size);
  return copy;
}

// Every allocation has at least one zero byte to spare.
Span arena_keep(Arena *arena, Span text) {
  return (Span){arena_copy(arena, text.text, text.length), text.length};
}

void arena_free(Arena *arena) {
  for (size_t i = 0; i < arena->chunks.count; i++)
    free(arena->chunks.items[i]);
  free(arena->chunks.items);
  *arena = (Arena){0};
}
