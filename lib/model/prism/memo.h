// A term that remembers its values. Most expressions in a model read a few variables with small
// ranges, so a table indexed by those, filled as they are met, replaces nearly every evaluation.
// Threads share the tables: they can only ever write the same value to a cell.
#ifndef ROY_MODEL_PRISM_MEMO_H
#define ROY_MODEL_PRISM_MEMO_H

#include "logic/term.h"
#include "model/context.h"

#include <stdatomic.h>

enum { MEMO_MOST_AXES = 8 };

typedef struct {
  uint32_t slot, size;
  int64_t low;
} MemoAxis;

typedef struct {
  double constant;
  const Term *term;        // NULL for a constant
  _Atomic uint64_t *cells; // the complement of a value's bits, so 0 if unknown; NULL for no table
  const MemoAxis *axes;
  size_t axis_count;
} Memo;

// Owns the tables. Starts as {0}.
typedef struct {
  ARRAY(void *) tables;
  size_t cell_count;
} Memos;

Memo memo_make(Memos *memos, Arena *arena, const Context *context, const Term *term);
void memos_free(Memos *memos);

// The distinct variables that a term reads. Returns their count, or more than `room` if they do
// not fit.
size_t memo_slots(const Term *term, uint32_t *slots, size_t room);

double memo_fill(const Memo *memo, size_t index, Valuation *valuation);

// As term_number.
static inline double memo_value(const Memo *memo, Valuation *valuation) {
  if (!memo->term)
    return memo->constant;
  if (!memo->cells)
    return term_evaluate_number(memo->term, valuation);
  size_t index = 0;
  for (const MemoAxis *axis = memo->axes; axis < memo->axes + memo->axis_count; axis++) {
    const uint64_t offset = (uint64_t)(valuation->integers[axis->slot] - axis->low);
    if (offset >= axis->size)
      return term_evaluate_number(memo->term, valuation);
    index = index * axis->size + offset;
  }
  const uint64_t bits = ~atomic_load_explicit(&memo->cells[index], memory_order_relaxed);
  if (bits == UINT64_MAX)
    return memo_fill(memo, index, valuation);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#endif
