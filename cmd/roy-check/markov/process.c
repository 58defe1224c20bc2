#include "process.h"

#include "large.h"

Process process_with_room(size_t states, size_t choices, size_t branches) {
  return (Process){
      .first_choice = large_allocate(states + 1, sizeof(uint32_t)),
      .first_branch = large_allocate(choices + 2, sizeof(uint32_t)),
      .target = large_reallocate(NULL, branches + 1, sizeof(uint32_t)),
      .weight = large_reallocate(NULL, branches + 1, sizeof(double)),
  };
}

void process_free(Process *process) {
  free(process->first_choice);
  free(process->first_branch);
  free(process->target);
  free(process->weight);
  *process = (Process){0};
}

double process_total_weight(const Process *process, uint32_t choice) {
  double total = 0;
  for (uint32_t b = process->first_branch[choice]; b < process->first_branch[choice + 1]; b++)
    total += process->weight[b];
  return total;
}

uint32_t process_longest_choice(const Process *process) {
  uint32_t longest = 0;
  for (uint32_t choice = 0; choice < process->choice_count; choice++)
    if (process_branches_of(process, choice) > longest)
      longest = process_branches_of(process, choice);
  return longest;
}

Predecessors predecessors_of(const Process *process) {
  const uint32_t branch_count = process_branch_count(process);
  const Predecessors result = {
      .first = large_allocate((size_t)process->state_count + 1, sizeof(uint32_t)),
      .choice = large_allocate(branch_count, sizeof(uint32_t)),
      .owner = large_allocate(process->choice_count, sizeof(uint32_t)),
  };
  for (uint32_t b = 0; b < branch_count; b++)
    result.first[process->target[b]]++;
  for (uint32_t state = 0; state < process->state_count; state++)
    result.first[state + 1] += result.first[state];
  for (uint32_t state = process->state_count; state-- > 0;)
    for (uint32_t c = process->first_choice[state + 1]; c-- > process->first_choice[state];) {
      result.owner[c] = state;
      for (uint32_t b = process->first_branch[c]; b < process->first_branch[c + 1]; b++)
        result.choice[--result.first[process->target[b]]] = c;
    }
  return result;
}

void predecessors_free(Predecessors *predecessors) {
  free(predecessors->first);
  free(predecessors->choice);
  free(predecessors->owner);
}
