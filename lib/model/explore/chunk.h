// A run of consecutive states on its way through the explorer: expanded by any thread, then
// recorded in its turn. It owns its arrays, and is reused. Starts as {0}.
#ifndef ROY_MODEL_EXPLORE_CHUNK_H
#define ROY_MODEL_EXPLORE_CHUNK_H

#include "model/explore/explorer.h"

// Where one state's edges and note end.
typedef struct {
  uint32_t edges, note;
} ChunkEnd;

typedef struct {
  size_t first, count;
  ARRAY(ChunkEnd) ends; // fewer than `count` after trouble
  Successors successors;
  ARRAY(uint32_t) missing; // edges whose targets were not found
  Buffer notes;
  Expansion trouble; // with the state after the last end
  Error error;
  bool ready;
} Chunk;

void frontier_chunk_expand(Chunk *chunk, const Explorer *explorer, size_t thread, void *worker);

// EXPLORE_PAUSED when all of its expanded states were recorded.
Exploration frontier_chunk_record(Chunk *chunk, Explorer *explorer);

size_t frontier_chunk_bytes(const Chunk *chunk);
void chunk_release(Chunk *chunk);

#endif
