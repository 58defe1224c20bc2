#include "model/explore/store.h"

enum { FIRST_BITS = 10, BATCH = 64, BUCKET = 8, AHEAD = 12 };
enum { STORE_COVERED = 1, STORE_FOLLOWER = 2 };

// Past this many, the largest index would be too full.
static const size_t MOST_STATES = 3000000000;
static const size_t MOST_RESERVED = (size_t)1 << 41, SLACK = 1 << 20;

typedef _Atomic(uint32_t) Slot;
typedef _Atomic(uint8_t) Mark;

// For functions that are called with a constant width, 0 standing for any.
#define SPECIALISED static inline __attribute__((always_inline))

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

static inline uint32_t bucket_of(const StoreIndex *index, uint64_t hash) {
  return (uint32_t)hash & index->mask & ~(uint32_t)(BUCKET - 1);
}

// A bit for each slot of the bucket that has the tag, and above those, one for each that is empty.
// Branches here could not be predicted. Other threads take the result as a mere hint, and read the
// slot again, so the race with the thread that adds is harmless.
__attribute__((no_sanitize("thread"))) static inline unsigned scan(const StoreIndex *index,
                                                                   uint32_t bucket, uint32_t tag) {
  typedef int32_t Lanes __attribute__((vector_size(16), may_alias));
  const Lanes *const slots = (const Lanes *)((const uint32_t *)index->slots.bytes + bucket);
  const Lanes low = slots[0], high = slots[1];
  const int32_t tags = (int32_t)~index->mask, wanted = (int32_t)tag;
  const Lanes bits = (((low & tags) == wanted) & (Lanes){1, 2, 4, 8}) |
                     (((high & tags) == wanted) & (Lanes){16, 32, 64, 128}) |
                     ((low == 0) & (Lanes){256, 512, 1024, 2048}) |
                     ((high == 0) & (Lanes){4096, 8192, 16384, 32768});
  uint64_t halves[2];
  memcpy(halves, &bits, sizeof halves);
  const uint64_t folded = halves[0] | halves[1];
  const unsigned all = (unsigned)(folded | folded >> 32);
  return all & ~(all >> BUCKET);
}

static inline StateId slot_state(const StoreIndex *index, uint32_t at) {
  return (atomic_load_explicit(&slots_of(index)[at], memory_order_acquire) & index->mask) - 1;
}

SPECIALISED Packed stored_key(const Store *store, StateId id, size_t width) {
  return width ? (Packed){(const uint64_t *)store->words.bytes + id * width, width}
               : key_of(store, store_state(store, id));
}

SPECIALISED Packed edge_key(const Store *store, const uint64_t *words, const Edge *edge,
                            size_t width) {
  return width ? (Packed){words + edge->start, width}
               : key_of(store, (Packed){words + edge->start, edge->count});
}

// The first state with this key; or NO_STATE, and the empty slot where it belongs.
SPECIALISED StateId probe(const Store *store, const StoreIndex *index, Packed key, uint64_t hash,
                          uint32_t *position, size_t width) {
  for (uint32_t bucket = bucket_of(index, hash);; bucket = (bucket + BUCKET) & index->mask) {
    const unsigned bits = scan(index, bucket, tag_of(index, hash));
    for (unsigned tagged = bits % (1U << BUCKET); tagged; tagged &= tagged - 1) {
      const StateId id = slot_state(index, bucket + (uint32_t)__builtin_ctz(tagged));
      if (packed_equal(stored_key(store, id, width), key))
        return id;
    }
    if (bits >> BUCKET) {
      *position = bucket + (uint32_t)__builtin_ctz(bits >> BUCKET);
      return NO_STATE;
    }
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

// A look-up misses the cache twice, so each step is done for a batch, for the misses to overlap.
// Only the likeliest slot is tried; state 0 stands in where there is none.
SPECIALISED void find_batch(const Store *store, const StoreIndex *index, const uint64_t *words,
                            Edge *restrict edges, size_t count, size_t width) {
  for (Edge *edge = edges; edge < edges + count; edge++) {
    edge->hash = hash_words(edge_key(store, words, edge, width));
    __builtin_prefetch(&slots_of(index)[bucket_of(index, edge->hash)]);
  }
  for (Edge *edge = edges; edge < edges + count; edge++) {
    const uint32_t bucket = bucket_of(index, edge->hash);
    const unsigned bits = scan(index, bucket, tag_of(index, edge->hash));
    const StateId id =
        slot_state(index, bucket + (uint32_t)__builtin_ctz(bits | 1U << (BUCKET - 1)));
    edge->target = id & (0U - ((bits % (1U << BUCKET) != 0) & (id != NO_STATE)));
    __builtin_prefetch(stored_key(store, edge->target, width).words);
  }
  for (Edge *edge = edges; edge < edges + count; edge++) {
    const Packed stored = stored_key(store, edge->target, width),
                 key = edge_key(store, words, edge, width);
    const bool differs = width ? (stored.words[0] != key.words[0]) |
                                     (stored.words[width - 1] != key.words[width - 1])
                               : !packed_equal(stored, key);
    edge->target |= 0U - differs;
  }
}

static size_t special_width(const Store *store) {
  return store->width <= 2 && !store->subsumes ? store->width : 0;
}

size_t store_find_all(const Store *store, Successors *successors, uint32_t *missing) {
  const StoreIndex index = *atomic_load_explicit(&store->index, memory_order_acquire);
  const uint64_t *const words = successors->words.items;
  size_t missed = 0;
  for (size_t first = 0; first < successors->edges.count; first += BATCH) {
    Edge *const edges = successors->edges.items + first;
    const size_t left = successors->edges.count - first, count = left < BATCH ? left : BATCH;
    if (special_width(store) == 1)
      find_batch(store, &index, words, edges, count, 1);
    else if (special_width(store) == 2)
      find_batch(store, &index, words, edges, count, 2);
    else
      find_batch(store, &index, words, edges, count, 0);
    for (size_t i = 0; store->subsumes && i < count; i++)
      edges[i].target = find_cover(store, edges[i].target, edge_state(successors, &edges[i]));
    for (size_t i = 0; i < count; i++) {
      missing[missed] = (uint32_t)(first + i);
      missed += edges[i].target == NO_STATE;
    }
  }
  return missed;
}

static inline void fill_slot(const StoreIndex *index, uint32_t at, uint64_t hash, StateId id) {
  atomic_store_explicit(&slots_of(index)[at], tag_of(index, hash) | (id + 1), memory_order_release);
}

static void reindex(const Store *store, const StoreIndex *index, size_t first, size_t count) {
  uint64_t hashes[BATCH];
  for (size_t i = 0; i < count; i++) {
    hashes[i] = hash_words(stored_key(store, (StateId)(first + i), special_width(store)));
    __builtin_prefetch(&slots_of(index)[bucket_of(index, hashes[i])], 1);
  }
  for (size_t i = 0; i < count; i++) {
    if (mark_of(store, (StateId)(first + i)) & STORE_FOLLOWER)
      continue;
    uint32_t bucket = bucket_of(index, hashes[i]);
    unsigned empty;
    while (!(empty = scan(index, bucket, 0) >> BUCKET))
      bucket = (bucket + BUCKET) & index->mask;
    fill_slot(index, bucket + (uint32_t)__builtin_ctz(empty), hashes[i], (StateId)(first + i));
  }
}

// The old index is emptied first, to keep the peak low. Threads that still read it miss, and a miss
// is always checked again by the thread that adds. Small indexes grow fourfold, to save work.
static bool grow_index(Store *store) {
  const unsigned bits =
      store->bits + (store->bits < 24 && store->words.size >> store->bits >= 256 ? 2 : 1);
  if (!open_index(store, bits))
    return false;
  store_discard_index(store);
  const StoreIndex *const index = &store->indexes[store->bits = bits];
  for (size_t first = 0; first < store->count; first += BATCH)
    reindex(store, index, first, store->count - first < BATCH ? store->count - first : BATCH);
  atomic_store_explicit(&store->index, index, memory_order_release);
  return true;
}

static inline StateId keep_sparse(Store *store, StateId added) {
  return store->count * 4 <= (size_t)3 << store->bits || grow_index(store) ? added : NO_STATE;
}

SPECIALISED StateId append(Store *store, Packed state) {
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
  return keep_sparse(store, id);
}

SPECIALISED StateId add(Store *store, Packed state, uint64_t hash, size_t width) {
  const StoreIndex *const index = &store->indexes[store->bits];
  uint32_t position = 0;
  const StateId found =
      probe(store, index, width ? state : key_of(store, state), hash, &position, width);
  if (found != NO_STATE)
    return !width && store->subsumes ? add_alike(store, found, state) : found;
  const StateId id = append(store, state);
  if (id == NO_STATE)
    return NO_STATE;
  fill_slot(index, position, hash, id);
  return keep_sparse(store, id);
}

StateId store_find(const Store *store, Packed state) {
  uint32_t position;
  const StateId first = probe(store, &store->indexes[store->bits], key_of(store, state),
                              store_hash(store, state), &position, 0);
  return store->subsumes ? find_cover(store, first, state) : first;
}

StateId store_add(Store *store, Packed state, uint64_t hash) { return add(store, state, hash, 0); }

SPECIALISED bool add_missing(Store *store, Successors *successors, Missing *missing, size_t end,
                             size_t width) {
  Edge *const edges = successors->edges.items;
  const uint32_t *next = missing->next;
  for (; next < missing->end && *next < end; next++) {
    if (missing->end - next > AHEAD) {
      const StoreIndex *const index = &store->indexes[store->bits];
      __builtin_prefetch(&slots_of(index)[bucket_of(index, edges[next[AHEAD]].hash)], 1);
    }
    Edge *const edge = &edges[*next];
    const Packed state = {successors->words.items + edge->start, width ? width : edge->count};
    edge->target = add(store, state, edge->hash, width);
    if (edge->target == NO_STATE)
      return false;
  }
  missing->next = next;
  return true;
}

bool store_add_missing(Store *store, Successors *successors, Missing *missing, size_t end) {
  return special_width(store) == 1   ? add_missing(store, successors, missing, end, 1)
         : special_width(store) == 2 ? add_missing(store, successors, missing, end, 2)
                                     : add_missing(store, successors, missing, end, 0);
}
