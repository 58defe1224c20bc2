#include "model/explore/store.h"

enum { FIRST_BITS = 10, BATCH = 32 };
enum { STORE_COVERED = 1, STORE_FOLLOWER = 2 };

// Past this many, the largest index would be too full.
static const size_t MOST_STATES = 3000000000;
static const size_t MOST_RESERVED = (size_t)1 << 41, SLACK = 1 << 20;

typedef _Atomic(uint32_t) Slot;
typedef _Atomic(uint8_t) Mark;

static inline Slot *slots_of(const StoreIndex *index) { return index->slots.bytes; }
static inline Slot *alike_of(const Store *store) { return store->alike.bytes; }
static inline Mark *marks_of(const Store *store) { return store->marks.bytes; }

static inline uint32_t tag_of(const StoreIndex *index, uint64_t hash) {
  return (uint32_t)(hash >> 32) & ~index->mask;
}

static inline Packed key_of(const Store *store, Packed state) {
  return store->subsumes ? space_key(store->space, state) : state;
}

static inline uint64_t hash_words(Packed key) {
  uint64_t hash = key.count;
  for (size_t i = 0; i < key.count; i++) {
    hash = (hash ^ key.words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    hash ^= hash >> 29;
  }
  hash *= UINT64_C(0xbf58476d1ce4e5b9);
  return hash ^ hash >> 32;
}

uint64_t store_hash(const Store *store, Packed state) { return hash_words(key_of(store, state)); }

static bool open_index(Store *store, unsigned bits) {
  StoreIndex *const index = &store->indexes[bits];
  index->mask = (uint32_t)((UINT64_C(1) << bits) - 1);
  return region_reserve(&index->slots, sizeof(Slot) << bits);
}

bool store_init(Store *store, const Space *space, size_t memory, Error *error) {
  const size_t room = (memory < MOST_RESERVED ? memory : MOST_RESERVED) + SLACK;
  const size_t most = room / (sizeof(uint64_t) * (space->width ? space->width : 2));
  *store = (Store){.space = space,
                   .width = space->width,
                   .subsumes = space->covers != NULL,
                   .most_count = most < MOST_STATES ? most : MOST_STATES,
                   .bits = FIRST_BITS};
  const size_t count = store->most_count + 1;
  atomic_store(&store->index, &store->indexes[FIRST_BITS]);
  if (region_reserve(&store->words, room) && open_index(store, FIRST_BITS) &&
      (store->width || region_reserve(&store->starts, count * sizeof(uint64_t))) &&
      (!store->subsumes || (region_reserve(&store->alike, count * sizeof(Slot)) &&
                             region_reserve(&store->marks, count))))
    return true;
  return FAIL(error, "cannot reserve %zu MB for states; lower --memory", room >> 20);
}

void store_discard_index(Store *store) { region_discard(&store->indexes[store->bits].slots); }

void store_free(Store *store) {
  region_free(&store->words);
  region_free(&store->starts);
  region_free(&store->alike);
  region_free(&store->marks);
  for (size_t bits = 0; bits < LENGTH(store->indexes); bits++)
    region_free(&store->indexes[bits].slots);
}

size_t store_bytes(const Store *store) {
  const size_t each = (store->width ? 0 : sizeof(uint64_t)) + (store->subsumes ? 5 : 0);
  return store->word_count * sizeof(uint64_t) + store->count * each + (sizeof(Slot) << store->bits);
}

static uint8_t mark_of(const Store *store, StateId id) {
  return store->subsumes ? atomic_load_explicit(&marks_of(store)[id], memory_order_relaxed) : 0;
}

bool store_is_covered(const Store *store, StateId id) { return mark_of(store, id) & STORE_COVERED; }

// The first state with this key; or NO_STATE, and the empty slot where it belongs.
static inline StateId probe(const Store *store, const StoreIndex *index, Packed key, uint64_t hash,
                            uint32_t *position) {
  const uint32_t mask = index->mask, tag = tag_of(index, hash);
  for (uint32_t at = (uint32_t)hash & mask;; at = (at + 1) & mask) {
    const uint32_t slot = atomic_load_explicit(&slots_of(index)[at], memory_order_acquire);
    if (!slot) {
      *position = at;
      return NO_STATE;
    }
    if ((slot & ~mask) != tag)
      continue;
    const StateId id = (slot & mask) - 1;
    if (packed_equal(key_of(store, store_state(store, id)), key))
      return id;
  }
}

// A link holds the next state's number plus 1, so that the list ends in NO_STATE.
static inline StateId next_alike(const Store *store, StateId id) {
  return atomic_load_explicit(&alike_of(store)[id], memory_order_acquire) - 1;
}

static inline void link_alike(Store *store, StateId id, StateId next) {
  atomic_store_explicit(&alike_of(store)[id], next + 1, memory_order_release);
}

static StateId find_cover(const Store *store, StateId first, Packed state) {
  const Space *const space = store->space;
  StateId id = first;
  while (id != NO_STATE && !space->covers(space->self, store_state(store, id), state))
    id = next_alike(store, id);
  return id;
}

static inline void prefetch_state(const Store *store, const StoreIndex *index, uint64_t hash) {
  const uint32_t slot =
      atomic_load_explicit(&slots_of(index)[hash & index->mask], memory_order_acquire);
  if (slot && (slot & ~index->mask) == tag_of(index, hash))
    __builtin_prefetch(store_state(store, (slot & index->mask) - 1).words);
}

// A look-up misses the cache twice, so its steps are spread out for the misses to overlap.
void store_find_all(const Store *store, Successors *successors, size_t first) {
  const StoreIndex *const index = atomic_load_explicit(&store->index, memory_order_acquire);
  Edge *const edges = successors->edges.items + first;
  const size_t count = successors->edges.count - first;
  for (size_t i = 0; i < count + BATCH; i++) {
    if (i < count) {
      edges[i].hash = hash_words(key_of(store, edge_state(successors, &edges[i])));
      __builtin_prefetch(&slots_of(index)[edges[i].hash & index->mask]);
    }
    if (i - BATCH / 2 < count)
      prefetch_state(store, index, edges[i - BATCH / 2].hash);
    if (i < BATCH)
      continue;
    Edge *const edge = &edges[i - BATCH];
    const Packed state = edge_state(successors, edge);
    uint32_t position;
    edge->target = probe(store, index, key_of(store, state), edge->hash, &position);
    if (store->subsumes)
      edge->target = find_cover(store, edge->target, state);
  }
}

static void reindex(const Store *store, const StoreIndex *index, size_t first, size_t count) {
  uint64_t hashes[BATCH];
  for (size_t i = 0; i < count; i++) {
    hashes[i] = hash_words(key_of(store, store_state(store, (StateId)(first + i))));
    __builtin_prefetch(&slots_of(index)[hashes[i] & index->mask], 1);
  }
  for (size_t i = 0; i < count; i++) {
    const StateId id = (StateId)(first + i);
    if (mark_of(store, id) & STORE_FOLLOWER)
      continue;
    uint32_t at = (uint32_t)hashes[i] & index->mask;
    while (atomic_load_explicit(&slots_of(index)[at], memory_order_relaxed))
      at = (at + 1) & index->mask;
    atomic_store_explicit(&slots_of(index)[at], tag_of(index, hashes[i]) | (id + 1),
                          memory_order_relaxed);
  }
}

// The old index is emptied first, to keep the peak low. Threads that still read it miss, and a miss
// is always checked again by the thread that adds.
static bool grow_index(Store *store) {
  if (!open_index(store, store->bits + 1))
    return false;
  store_discard_index(store);
  const StoreIndex *const index = &store->indexes[++store->bits];
  for (size_t first = 0; first < store->count; first += BATCH)
    reindex(store, index, first, store->count - first < BATCH ? store->count - first : BATCH);
  atomic_store_explicit(&store->index, index, memory_order_release);
  return true;
}

static inline StateId append(Store *store, Packed state) {
  const size_t end = store->word_count + state.count;
  if (store->count == store->most_count || end * sizeof(uint64_t) > store->words.size)
    return NO_STATE;
  uint64_t *const words = (uint64_t *)store->words.bytes + store->word_count;
  for (size_t i = 0; i < state.count; i++)
    words[i] = state.words[i];
  store->word_count = end;
  if (!store->width)
    ((uint64_t *)store->starts.bytes)[store->count + 1] = end;
  return (StateId)store->count++;
}

static void mark_covered(Store *store, StateId id) {
  atomic_store_explicit(&marks_of(store)[id], mark_of(store, id) | STORE_COVERED,
                        memory_order_relaxed);
}

// The first state with a key stays in the index, and heads the list, even when it is covered.
static StateId add_alike(Store *store, StateId first, Packed state) {
  const Space *const space = store->space;
  const StateId cover = find_cover(store, first, state);
  const StateId id = cover == NO_STATE ? append(store, state) : NO_STATE;
  if (id == NO_STATE)
    return cover;
  if (space->covers(space->self, state, store_state(store, first)))
    mark_covered(store, first);
  for (StateId kept = first, other; (other = next_alike(store, kept)) != NO_STATE;) {
    if (!space->covers(space->self, state, store_state(store, other))) {
      kept = other;
      continue;
    }
    mark_covered(store, other);
    link_alike(store, kept, next_alike(store, other));
  }
  atomic_store_explicit(&marks_of(store)[id], STORE_FOLLOWER, memory_order_relaxed);
  link_alike(store, id, next_alike(store, first));
  link_alike(store, first, id);
  return id;
}

StateId store_add(Store *store, Packed state, uint64_t hash) {
  if (store->count * 10 > (size_t)7 << store->bits && !grow_index(store))
    return NO_STATE;
  const StoreIndex *const index = &store->indexes[store->bits];
  uint32_t position = 0;
  const StateId found = probe(store, index, key_of(store, state), hash, &position);
  if (found != NO_STATE)
    return store->subsumes ? add_alike(store, found, state) : found;
  const StateId id = append(store, state);
  if (id != NO_STATE)
    atomic_store_explicit(&slots_of(index)[position], tag_of(index, hash) | (id + 1),
                          memory_order_release);
  return id;
}
