// The state store: numbers distinct packed states from 0, in order of arrival, and compares them
// in full. One thread adds while any number find and read. Stored words never move.
#ifndef ROY_MODEL_EXPLORE_STORE_H
#define ROY_MODEL_EXPLORE_STORE_H

#include "model/explore/region.h"
#include "model/explore/space.h"

#include <stdatomic.h>

enum { STORE_MOST_BITS = 32 };

// Open addressing, in buckets. A slot holds a state's number plus 1 under `mask`, and hash bits
// above it.
typedef struct {
  Region slots;
  uint32_t mask;
} StoreIndex;

typedef struct {
  const Space *space;
  size_t width;
  bool subsumes;
  Region words, starts; // `starts` only if the width varies
  Region alike, marks;  // with subsumption: the next state with this key, and STORE_ marks
  StoreIndex indexes[STORE_MOST_BITS + 1];
  _Atomic(const StoreIndex *) index;

  // What the adding thread writes lies apart from what the others read.
  char gap[64];
  size_t count, word_count, most_count;
  unsigned bits;
} Store;

// `memory` is the most that it will be asked to hold. Call store_free whether or not it succeeds.
bool store_init(Store *store, const Space *space, size_t memory, Error *error);
void store_free(Store *store);

static inline Packed store_state(const Store *store, StateId id) {
  const uint64_t *const words = store->words.bytes;
  if (store->width)
    return (Packed){words + (size_t)id * store->width, store->width};
  const uint64_t *const starts = store->starts.bytes;
  return (Packed){words + starts[id], starts[id + 1] - starts[id]};
}

// Hashes the edges, and sets most of the targets that are stored already. It lists the other edges
// in `missing`, which needs room for all, and returns their count. The store must not be empty.
size_t store_find_all(const Store *store, Successors *successors, uint32_t *missing);

// The number of an equal or covering state, or NO_STATE. Only while no thread adds.
StateId store_find(const Store *store, Packed state);

// What is left of that list.
typedef struct {
  const uint32_t *next, *end;
} Missing;

// Adds the targets of the missing edges before the edge `end`. False when the store is full.
bool store_add_missing(Store *store, Successors *successors, Missing *missing, size_t end);

// The number of an equal or covering state, new if it equals the count before the call. NO_STATE
// when the store is full.
StateId store_add(Store *store, Packed state, uint64_t hash);

static inline bool packed_equal(Packed a, Packed b) {
  if (a.count != b.count)
    return false;
  for (size_t i = 0; i < a.count; i++)
    if (a.words[i] != b.words[i])
      return false;
  return true;
}

static inline Packed edge_state(const Successors *successors, const Edge *edge) {
  return (Packed){successors->words.items + edge->start, edge->count};
}

// Frees the index early, when the states are about to move to another store.
void store_discard_index(Store *store);

uint64_t store_hash(const Store *store, Packed state);
bool store_is_covered(const Store *store, StateId id);
size_t store_bytes(const Store *store);

#endif
