// The sparse matrix that every solver works on: states have choices, and choices have branches.
// Every state has a choice, so a chain is a process with as many choices as states. A branch is
// taken in proportion to its weight, a probability or a rate. A process owns its arrays.
#ifndef ROY_MARKOV_PROCESS_H
#define ROY_MARKOV_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NOWHERE UINT32_MAX

typedef struct {
  uint32_t state_count, choice_count;
  uint32_t *first_choice; // by state, and one more for the end
  uint32_t *first_branch; // by choice, and one more for the end
  uint32_t *target;
  double *weight;
} Process;

// An empty process with room for so much. Fill it in order: the branches of a choice, then
// process_end_choice; the choices of a state, then process_end_state.
Process process_with_room(size_t states, size_t choices, size_t branches);

static inline void process_add_branch(Process *process, uint32_t target, double weight) {
  const uint32_t branch = process->first_branch[process->choice_count + 1]++;
  process->target[branch] = target;
  process->weight[branch] = weight;
}

static inline void process_end_choice(Process *process) {
  const uint32_t next = ++process->choice_count;
  process->first_branch[next + 1] = process->first_branch[next];
}

static inline void process_end_state(Process *process) {
  process->first_choice[++process->state_count] = process->choice_count;
}

void process_free(Process *process);

static inline bool process_is_chain(const Process *process) {
  return process->choice_count == process->state_count;
}

static inline uint32_t process_branch_count(const Process *process) {
  return process->first_branch[process->choice_count];
}

static inline uint32_t process_choices_of(const Process *process, uint32_t state) {
  return process->first_choice[state + 1] - process->first_choice[state];
}

static inline uint32_t process_branches_of(const Process *process, uint32_t choice) {
  return process->first_branch[choice + 1] - process->first_branch[choice];
}

// Where the branches of all a state's choices begin; they end where the next state's begin.
static inline uint32_t process_state_branch(const Process *process, uint32_t state) {
  return process->first_branch[process->first_choice[state]];
}

double process_total_weight(const Process *process, uint32_t choice);
uint32_t process_longest_choice(const Process *process);

// The matrix turned round.
typedef struct {
  uint32_t *first;  // by state, and one more for the end
  uint32_t *choice; // those with a branch to the state
  uint32_t *owner;  // by choice, its state
} Predecessors;

Predecessors predecessors_of(const Process *process);
void predecessors_free(Predecessors *predecessors);

#endif
