#include "model/prism/memo.h"

// Cells take memory only once they are touched.
enum { MOST_CELLS = 1 << 21, MOST_CELLS_IN_ALL = 1 << 25, CELLS_PER_COST = 512, CALL_COST = 20 };

typedef struct {
  uint32_t *slots;
  size_t count, room;
} Slots;

static void note_slot(void *context, bool real, size_t slot) {
  (void)real;
  Slots *const found = context;
  if (found->count > found->room)
    return;
  for (size_t i = 0; i < found->count; i++)
    if (found->slots[i] == slot)
      return;
  if (found->count < found->room)
    found->slots[found->count] = (uint32_t)slot;
  found->count++;
}

size_t memo_slots(const Term *term, uint32_t *slots, size_t room) {
  Slots found = {slots, 0, room};
  term_variables(term, note_slot, &found);
  return found.count;
}

static double cost_of(const Term *term) {
  double cost = term->kind == TERM_POWER || term->kind == TERM_FUNCTION ? CALL_COST : 1;
  for (size_t i = 0; i < term->count; i++)
    cost += cost_of(&term->operands[i]);
  return cost;
}

Memo memo_make(Memos *memos, Arena *arena, const Context *context, const Term *term) {
  if (term->kind == TERM_CONSTANT)
    return (Memo){.constant = term->number};
  Memo memo = {.term = term};
  uint32_t slots[MEMO_MOST_AXES];
  const size_t count = memo_slots(term, slots, MEMO_MOST_AXES);
  if (count > MEMO_MOST_AXES)
    return memo;
  double cells = 1;
  for (size_t i = 0; i < count; i++) {
    const Variable *const variable = &context->variables.items[slots[i]];
    cells *= (double)variable->high - (double)variable->low + 1;
  }
  // A large table misses the cache, which only a costly term makes up for.
  const double cost = cost_of(term);
  if (cells > MOST_CELLS || cells > cost * cost * CELLS_PER_COST ||
      cells > (double)(MOST_CELLS_IN_ALL - memos->cell_count))
    return memo;
  MemoAxis *const axes = arena_allocate(arena, count * sizeof *axes);
  for (size_t i = 0; i < count; i++) {
    const Variable *const variable = &context->variables.items[slots[i]];
    axes[i] = (MemoAxis){slots[i], (uint32_t)(variable->high - variable->low + 1), variable->low};
  }
  memo.axes = axes;
  memo.axis_count = count;
  memo.cells = allocate((size_t)cells, sizeof *memo.cells);
  PUSH(memos->tables, (void *)memo.cells);
  memos->cell_count += (size_t)cells;
  return memo;
}

void memos_free(Memos *memos) {
  for (size_t i = 0; i < memos->tables.count; i++)
    free(memos->tables.items[i]);
  free(memos->tables.items);
}

double memo_fill(const Memo *memo, size_t index, Valuation *valuation) {
  const double value = term_evaluate_number(memo->term, valuation);
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  if (!valuation->faulty)
    atomic_store_explicit(&memo->cells[index], ~bits, memory_order_relaxed);
  return value;
}
