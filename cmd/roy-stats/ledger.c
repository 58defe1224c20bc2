#include "ledger.h"

// The limit on runs bounds the cost of inserting one.
enum { SHORTEST_RUN = 32, MAX_RUNS = 1 << 16, WORD_BITS = 64 };

static bool run_holds(IdRun run, uint64_t id) {
  return id >= run.first && id <= run.last && (id - run.first) % run.stride == 0;
}

// The number of runs that are ordered at or before one of this stride that starts at `id`.
static size_t runs_up_to(const Ledger *ledger, uint64_t stride, uint64_t id) {
  const uint64_t remainder = id % stride;
  size_t low = 0, high = ledger->runs.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    const IdRun run = ledger->runs.items[middle];
    bool before = run.stride < stride;
    if (run.stride == stride)
      before = run.first % stride == remainder ? run.first <= id : run.first % stride < remainder;
    if (before)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Span key_of(const uint64_t *number) { return (Span){(const char *)number, sizeof *number}; }

static bool holds(const Ledger *ledger, uint64_t id) {
  if (run_holds(ledger->current, id))
    return true;
  for (size_t i = 0; i < ledger->stride_count; i++) {
    const size_t place = runs_up_to(ledger, ledger->strides[i], id);
    if (place > 0 && run_holds(ledger->runs.items[place - 1], id))
      return true;
  }
  if (ledger->words.count == 0)
    return false;
  const uint64_t number = id / WORD_BITS;
  const size_t word = names_find(&ledger->word_numbers, key_of(&number));
  return word != NAME_ABSENT && (ledger->words.items[word] >> (id % WORD_BITS) & 1);
}

static void set_bit(Ledger *ledger, uint64_t id) {
  const uint64_t number = id / WORD_BITS;
  const size_t word = names_add(&ledger->word_numbers, key_of(&number));
  if (word == ledger->words.count)
    PUSH(ledger->words, 0);
  ledger->words.items[word] |= UINT64_C(1) << (id % WORD_BITS);
}

static bool admit_stride(Ledger *ledger, uint64_t stride) {
  for (size_t i = 0; i < ledger->stride_count; i++)
    if (ledger->strides[i] == stride)
      return true;
  if (ledger->stride_count == LEDGER_STRIDES)
    return false;
  ledger->strides[ledger->stride_count++] = stride;
  return true;
}

static void retire(Ledger *ledger, IdRun run) {
  const uint64_t steps = (run.last - run.first) / run.stride;
  if (steps < SHORTEST_RUN || ledger->runs.count == MAX_RUNS || !admit_stride(ledger, run.stride)) {
    for (uint64_t step = 0; step <= steps; step++)
      set_bit(ledger, run.first + step * run.stride);
    return;
  }
  const size_t place = runs_up_to(ledger, run.stride, run.first);
  PUSH(ledger->runs, run);
  IdRun *const runs = ledger->runs.items;
  memmove(runs + place + 1, runs + place, (ledger->runs.count - 1 - place) * sizeof *runs);
  runs[place] = run;
}

bool ledger_add(Ledger *ledger, uint64_t id) {
  IdRun *const current = &ledger->current;
  const bool first = ledger->count == 0;
  if (first || id > ledger->greatest)
    ledger->greatest = id;
  else if (holds(ledger, id))
    return false;
  ledger->count++;
  if (!first && id > current->last) {
    if (current->first == current->last)
      current->stride = id - current->last;
    if (id - current->last == current->stride) {
      current->last = id;
      return true;
    }
  }
  if (!first)
    retire(ledger, *current);
  *current = (IdRun){id, id, 1};
  return true;
}

void ledger_free(Ledger *ledger) {
  free(ledger->runs.items);
  free(ledger->words.items);
  names_free(&ledger->word_numbers);
}
