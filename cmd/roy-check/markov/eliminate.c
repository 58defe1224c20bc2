#include "eliminate.h"

#include "core/memory.h"

#include <fenv.h>
#include <string.h>

// Long doubles, for their range: a chance of 2^-5000 may decide the answer.
typedef struct __attribute__((packed, aligned(4))) {
  long double weight;
  uint32_t target;
} Entry;

typedef struct {
  long double gain_lo, gain_hi;
  Entry *entries;
  uint32_t count, capacity, state;
} Row;

typedef struct {
  uint32_t *rows; // with an entry for this state; those of removed states are left in
  uint32_t count, capacity, live;
  uint32_t place; // 1 + its index in the row at hand, or 0
  bool removed;
} Column;

struct Elimination {
  const Part *part;
  Row *rows;       // by choice
  Column *columns; // by state
  uint32_t *order, removed_count;
  ARRAY(void *) blocks; // rows and columns grow inside these
  char *spare;
  size_t spare_size;
  ARRAY(bool) merged; // by index in the pivot's row
  uint64_t work, bytes, roundings;
};

// In a decision process, removing a state may add this many branches at most.
enum { MODEST_FILL = 48 };

static void *take(Elimination *elimination, size_t size) {
  if (size > elimination->spare_size) {
    elimination->spare_size = size + elimination->bytes / 2;
    elimination->spare = reallocate(NULL, elimination->spare_size, 1);
    PUSH(elimination->blocks, elimination->spare);
  }
  elimination->bytes += size;
  elimination->spare_size -= size;
  elimination->spare += size;
  return elimination->spare - size;
}

static void *doubled(Elimination *elimination, const void *items, uint32_t *capacity, size_t size) {
  void *const larger = take(elimination, (2 * (size_t)*capacity + 2) * size);
  if (items)
    memcpy(larger, items, *capacity * size);
  *capacity = 2 * *capacity + 2;
  return larger;
}

static void append(Elimination *elimination, uint32_t choice, uint32_t target, long double weight) {
  Row *const row = &elimination->rows[choice];
  if (row->count == row->capacity)
    row->entries = doubled(elimination, row->entries, &row->capacity, sizeof(Entry));
  row->entries[row->count++] = (Entry){weight, target};
  if (target >= elimination->part->open_count)
    return;
  Column *const column = &elimination->columns[target];
  if (column->count == column->capacity)
    column->rows = doubled(elimination, column->rows, &column->capacity, sizeof(uint32_t));
  column->rows[column->count++] = choice;
  column->live++;
}

static void clear_places(Elimination *elimination, const Row *row) {
  for (uint32_t i = 0; i < row->count; i++)
    elimination->columns[row->entries[i].target].place = 0;
}

static void load_row(Elimination *elimination, uint32_t state, uint32_t choice) {
  const Process *const process = &elimination->part->process;
  const Bounds gain = elimination->part->problem.gain[choice];
  const uint32_t capacity = process_branches_of(process, choice) + 1;
  Row *const row = &elimination->rows[choice];
  *row = (Row){gain.lo, gain.hi, take(elimination, capacity * sizeof(Entry)), 0, capacity, state};
  for (uint32_t b = process->first_branch[choice]; b < process->first_branch[choice + 1]; b++) {
    Column *const column = &elimination->columns[process->target[b]];
    if (column->place) {
      row->entries[column->place - 1].weight += process->weight[b];
      continue;
    }
    append(elimination, choice, process->target[b], process->weight[b]);
    column->place = row->count;
  }
  clear_places(elimination, row);
  elimination->roundings += capacity;
}

static void normalise(Row *row) {
  long double total = 0;
  for (uint32_t i = 0; i < row->count; i++)
    total += row->entries[i].weight;
  const long double scale = 1 / total;
  for (uint32_t i = 0; i < row->count; i++)
    row->entries[i].weight *= scale;
  row->gain_lo *= scale;
  row->gain_hi *= scale;
}

// Replaces a row's entry for the pivot's state by the pivot's entries, less any way back.
static void substitute(Elimination *elimination, uint32_t choice, const Row *pivot) {
  Row *const row = &elimination->rows[choice];
  bool *const merged = elimination->merged.items;
  uint32_t at = 0;
  while (row->entries[at].target != pivot->state)
    at++;
  const long double share = row->entries[at].weight;
  row->entries[at] = row->entries[--row->count];
  row->gain_lo += share * pivot->gain_lo;
  row->gain_hi += share * pivot->gain_hi;
  for (uint32_t i = 0; i < row->count; i++) {
    const uint32_t place = elimination->columns[row->entries[i].target].place;
    if (place) {
      row->entries[i].weight += share * pivot->entries[place - 1].weight;
      merged[place - 1] = true;
    }
  }
  for (uint32_t i = 0; i < pivot->count; i++) {
    if (!merged[i] && pivot->entries[i].target != row->state)
      append(elimination, choice, pivot->entries[i].target, share * pivot->entries[i].weight);
    merged[i] = false;
  }
  elimination->work += row->count + pivot->count;
  elimination->roundings += pivot->count + 4;
}

static Row *row_of(const Elimination *elimination, uint32_t state) {
  return &elimination->rows[elimination->part->process.first_choice[state]];
}

static void remove_state(Elimination *elimination, uint32_t state) {
  Row *const pivot = row_of(elimination, state);
  Column *const column = &elimination->columns[state];
  normalise(pivot);
  RESERVE(elimination->merged, pivot->count);
  for (uint32_t i = 0; i < pivot->count; i++) {
    elimination->merged.items[i] = false;
    elimination->columns[pivot->entries[i].target].place = i + 1;
    elimination->columns[pivot->entries[i].target].live--;
  }
  for (uint32_t i = 0; i < column->count; i++)
    if (!elimination->columns[elimination->rows[column->rows[i]].state].removed)
      substitute(elimination, column->rows[i], pivot);
  clear_places(elimination, pivot);
  column->removed = true;
  elimination->order[elimination->removed_count++] = state;
  elimination->roundings += 2 * (uint64_t)pivot->count + 4;
}

// Passes over the states, taking those that make least fill first (Markowitz).
static bool remove_states(Elimination *elimination, uint64_t work, const Effort *effort) {
  const Part *const part = elimination->part;
  const uint64_t most_fill = process_is_chain(&part->process) ? UINT64_MAX : MODEST_FILL;
  uint32_t *const waiting = allocate(part->open_count, sizeof *waiting);
  uint32_t count = 0;
  for (uint32_t state = 0; state < part->open_count; state++)
    if (process_choices_of(&part->process, state) == 1)
      waiting[count++] = state;
  bool affordable = true;
  uint64_t next_look = 1 << 20;
  for (uint64_t fill = 3; count && affordable && fill <= most_fill; fill += 1 + fill / 3) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < count && affordable; i++) {
      const uint32_t state = waiting[i];
      const uint64_t successors = row_of(elimination, state)->count;
      if (successors * elimination->columns[state].live > fill)
        waiting[left++] = state;
      else if (successors)
        remove_state(elimination, state);
      affordable = elimination->work <= work && elimination->bytes <= effort->memory;
      if (affordable && elimination->work > next_look) {
        next_look += 1 << 20;
        affordable = !effort_spent(effort);
      }
    }
    count = left;
  }
  free(waiting);
  return affordable;
}

Elimination *elimination_run(const Part *part, uint64_t work, const Effort *effort) {
  const Process *const process = &part->process;
  const uint64_t least_bytes = 2 * part_size(part) * sizeof(Entry) +
                               process->choice_count * sizeof(Row) +
                               process->state_count * sizeof(Column);
  if (least_bytes > effort->memory || work < part_size(part))
    return NULL;
  Elimination *const elimination = allocate(1, sizeof *elimination);
  elimination->part = part;
  elimination->rows = allocate(process->choice_count, sizeof(Row));
  elimination->columns = allocate(process->state_count, sizeof(Column));
  elimination->order = allocate(part->open_count, sizeof(uint32_t));
  elimination->bytes = least_bytes;
  for (uint32_t state = 0; state < part->open_count; state++)
    for (uint32_t c = process->first_choice[state]; c < process->first_choice[state + 1]; c++)
      load_row(elimination, state, c);
  if (fetestexcept(FE_UNDERFLOW | FE_OVERFLOW))
    feclearexcept(FE_UNDERFLOW | FE_OVERFLOW);
  if (remove_states(elimination, work, effort) && !fetestexcept(FE_UNDERFLOW | FE_OVERFLOW))
    return elimination;
  elimination_free(elimination);
  return NULL;
}

// Each state's weights were also rounded to doubles, on the way in and for the core.
static double relative_error(const Elimination *elimination) {
  const double first_order = (double)(elimination->roundings * LDBL_EPSILON) +
                             (elimination->part->open_count + 1.0) * rounding_slack(0);
  return first_order * (1 + 2 * first_order);
}

static bool add_reduced_choice(Process *reduced, Bounds *gain, Row *row) {
  bool representable = true;
  if (row->count)
    normalise(row);
  for (uint32_t i = 0; i < row->count; i++) {
    representable &= row->entries[i].weight > BOUNDS_NEGLIGIBLE;
    process_add_branch(reduced, row->entries[i].target, (double)row->entries[i].weight);
  }
  if (row->gain_hi > 0)
    *gain = bounds_widen((Bounds){(double)row->gain_lo, (double)row->gain_hi}, DBL_EPSILON);
  return representable;
}

bool elimination_core(const Elimination *elimination, Part *core) {
  const Part *const part = elimination->part;
  const Process *const process = &part->process;
  size_t branches = 0;
  for (uint32_t c = 0; c < process->choice_count; c++)
    branches += elimination->rows[c].count;
  Process reduced = process_with_room(process->state_count, process->choice_count, branches);
  Problem problem = part->problem;
  problem.process = &reduced;
  problem.gain = allocate(process->choice_count, sizeof(Bounds));
  uint32_t *const states = allocate(process->state_count, sizeof *states);
  uint32_t count = 0;
  bool representable = true;
  for (uint32_t state = 0; state < process->state_count; state++) {
    const bool remains = state < part->open_count && !elimination->columns[state].removed;
    if (remains)
      states[count++] = state;
    for (uint32_t c = process->first_choice[state]; c < process->first_choice[state + 1]; c++) {
      if (remains)
        representable &= add_reduced_choice(&reduced, &problem.gain[c], &elimination->rows[c]);
      process_end_choice(&reduced);
    }
    process_end_state(&reduced);
  }
  uint32_t *const local = part_blank_numbering(process->state_count);
  if (representable)
    part_extract_states(core, &problem, states, count, local);
  free(local);
  free(states);
  free(problem.gain);
  process_free(&reduced);
  return representable;
}

static void substitute_back(const Elimination *elimination, const Part *core, Part *part,
                            double error) {
  const uint32_t states = part->process.state_count;
  struct {
    long double lo, hi;
  } *const value = allocate(states, sizeof *value);
  value[part_top_sink(part)].lo = value[part_top_sink(part)].hi = part->problem.top;
  for (uint32_t state = 0, local = 0; core && state < part->open_count; state++) {
    if (elimination->columns[state].removed)
      continue;
    value[state].lo = core->problem.value[local].lo;
    value[state].hi = core->problem.value[local].hi;
    part->problem.choice[state] = core->origin[core->problem.choice[local++]];
  }
  for (uint32_t i = elimination->removed_count; i-- > 0;) {
    const Row *const row = row_of(elimination, elimination->order[i]);
    long double lo = row->gain_lo, hi = row->gain_hi;
    for (uint32_t j = 0; j < row->count; j++) {
      lo += row->entries[j].weight * value[row->entries[j].target].lo;
      hi += row->entries[j].weight * value[row->entries[j].target].hi;
    }
    value[row->state].lo = lo;
    value[row->state].hi = hi;
  }
  for (uint32_t state = 0; state < part->open_count; state++) {
    const Bounds found = {lesser((double)value[state].lo, DBL_MAX), (double)value[state].hi};
    Bounds *const known = &part->problem.value[state];
    *known = bounds_intersect(*known, bounds_widen(found, error));
  }
  free(value);
}

void elimination_finish(const Elimination *elimination, const Part *core, Part *part) {
  substitute_back(elimination, core, part, relative_error(elimination));
}

Bounds elimination_ratio(const Elimination *elimination) {
  uint32_t last = 0;
  while (elimination->columns[last].removed)
    last++;
  const Row *const cycle = row_of(elimination, last);
  return bounds_widen(bounds_exactly((double)(cycle->gain_lo / cycle->gain_hi)),
                      2 * relative_error(elimination));
}

void elimination_free(Elimination *elimination) {
  for (size_t i = 0; i < elimination->blocks.count; i++)
    free(elimination->blocks.items[i]);
  free(elimination->blocks.items);
  free(elimination->merged.items);
  free(elimination->rows);
  free(elimination->columns);
  free(elimination->order);
  free(elimination);
}

static bool eliminate_all(Part *part, bool proved, uint64_t work, const Effort *effort) {
  Elimination *const elimination = elimination_run(part, work, effort);
  if (!elimination)
    return false;
  const bool all_leave = elimination->removed_count == part->open_count;
  if (all_leave)
    substitute_back(elimination, NULL, part, proved ? relative_error(elimination) : 0);
  elimination_free(elimination);
  return all_leave;
}

bool eliminate_chain(Part *part, uint64_t work, const Effort *effort) {
  return eliminate_all(part, true, work, effort);
}

bool eliminate_chain_roughly(Part *part, uint64_t work, const Effort *effort) {
  const bool finished = eliminate_all(part, false, work, effort);
  for (uint32_t state = 0; state < part->open_count; state++) {
    Bounds *const value = &part->problem.value[state];
    *value = bounds_exactly(lesser(value->lo, part->problem.top));
  }
  return finished;
}
