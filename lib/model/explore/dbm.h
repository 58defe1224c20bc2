// Difference-bound matrices, for time nets and timed automata. Entry (i, j) bounds x_i - x_j, and
// x_0 is 0. The caller owns the entries. Bengtsson and Yi, "Timed automata: semantics, algorithms
// and tools", 2004.
#ifndef ROY_MODEL_EXPLORE_DBM_H
#define ROY_MODEL_EXPLORE_DBM_H

#include "model/explore/bits.h"

#include <stdbool.h>

// Twice the constant, plus 1 unless it is strict, so that tighter bounds are smaller.
typedef int32_t DbmBound;

enum {
  DBM_ZERO = 1, // <= 0
  DBM_NONE = INT32_MAX / 2,
  DBM_MOST_CONSTANT = 100000000 // a sum of three stays below DBM_NONE
};

static inline DbmBound dbm_bound(int32_t constant, bool strict) { return constant * 2 + !strict; }
static inline bool dbm_is_strict(DbmBound bound) { return !(bound & 1); }
static inline int32_t dbm_constant(DbmBound bound) { return (bound - (bound & 1)) / 2; }
static inline DbmBound dbm_min(DbmBound a, DbmBound b) { return a < b ? a : b; }

static inline DbmBound dbm_add(DbmBound a, DbmBound b) {
  return a == DBM_NONE || b == DBM_NONE ? DBM_NONE : a + b - ((a | b) & 1);
}

typedef struct {
  DbmBound *entries; // size * size, row by row
  size_t size;       // variables, x_0 included
} Dbm;

static inline DbmBound *dbm_at(Dbm dbm, size_t i, size_t j) {
  return &dbm.entries[i * dbm.size + j];
}

// How entries are packed: each is DBM_NONE or lies within `most` of 0.
typedef struct {
  DbmBound lowest;
  unsigned width;
  unsigned shift; // 1 if no bound is ever strict, which saves a bit
} DbmPacking;

DbmPacking dbm_packing(int32_t most, bool any_strict);

// The diagonal is left out.
static inline size_t dbm_packed_words(DbmPacking packing, size_t size) {
  return words_for_bits(size * (size - 1) * packing.width);
}

void dbm_pack(Dbm dbm, DbmPacking packing, uint64_t *words);
void dbm_unpack(Dbm dbm, DbmPacking packing, const uint64_t *words);

// The least power of ten, up to a million, that makes the value whole when it is multiplied by
// `scale` and by that; times `scale`. 0 if there is none. Start with 1 and feed it every constant.
double dbm_scale_for(double scale, double value);

#endif
