// A problem cut out of a larger one, compact and free of self-loops. Its open states come first,
// then two fixed sinks. Branches to states of value `top` lead to the top sink. Other branches out
// of the part lead to the zero sink, and what they were worth is added to the choice's gain.
#ifndef ROY_MARKOV_PART_H
#define ROY_MARKOV_PART_H

#include "problem.h"

enum { PART_SINKS = 2 };

// Owns its arrays, and must not be moved: the problem points to the process.
typedef struct {
  Problem problem;
  Process process;
  uint32_t open_count;
  uint32_t *origin; // by choice: the larger problem's
} Part;

static inline uint32_t part_zero_sink(const Part *part) { return part->open_count; }
static inline uint32_t part_top_sink(const Part *part) { return part->open_count + 1; }

typedef struct {
  const uint32_t *states;
  uint32_t count;
  // By state of the whole: its number in the part, or NOWHERE. Neighbours in `states` may share a
  // number, and are then merged.
  const uint32_t *local;
  const bool *kept; // by choice; NULL for all. Each state of the part must keep one.
} Selection;

// The values start as [0, top].
void part_extract(Part *part, const Problem *whole, Selection selection);

// The same for a list of states. `local` is NOWHERE throughout, before and after.
void part_extract_states(Part *part, const Problem *whole, const uint32_t *states, uint32_t count,
                         uint32_t *local);

// A copy in which the states of one side keep only the choice in `whole->problem.choice`.
void part_commit(Part *part, const Part *whole, Role side);

// An array by state, NOWHERE throughout, which the caller frees.
uint32_t *part_blank_numbering(uint32_t state_count);

// Branches and states: the work of one sweep.
static inline uint64_t part_size(const Part *part) {
  return (uint64_t)process_branch_count(&part->process) + part->open_count;
}

void part_free(Part *part);

#endif
