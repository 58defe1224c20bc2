#include "part.h"

#include "large.h"

#include <string.h>

static void make_room(Part *part, const Problem *whole, Selection selection) {
  const Process *const source = whole->process;
  size_t choices = PART_SINKS, branches = 0;
  for (uint32_t i = 0; i < selection.count; i++) {
    const uint32_t state = selection.states[i];
    choices += process_choices_of(source, state);
    branches += process_state_branch(source, state + 1) - process_state_branch(source, state);
  }
  const uint32_t open =
      selection.count ? selection.local[selection.states[selection.count - 1]] + 1 : 0;
  const size_t states = (size_t)open + PART_SINKS;
  *part = (Part){
      .problem = {.process = &part->process,
                  .gain = large_allocate(choices, sizeof(Bounds)),
                  .top = whole->top,
                  .staying_is_top = whole->staying_is_top,
                  .role = large_allocate(states, sizeof(Role)),
                  .value = large_allocate(states, sizeof(Bounds)),
                  .choice = large_allocate(states, sizeof(uint32_t))},
      .process = process_with_room(states, choices, branches + choices),
      .open_count = open,
      .origin = large_allocate(choices, sizeof(uint32_t)),
  };
}

// Sums are long, so that merging many branches costs one rounding.
typedef struct {
  long double to_zero, to_top;
  Bounds worth;
  bool worth_something;
} Exits;

static void add_exit(Exits *exits, double weight, Bounds value, double top) {
  if (value.lo == top) {
    exits->to_top += weight;
    return;
  }
  exits->to_zero += weight;
  exits->worth.lo += weight * value.lo;
  exits->worth.hi += weight * value.hi;
  exits->worth_something |= value.hi > 0;
}

static void copy_choice(Part *part, const Problem *whole, const uint32_t *local, uint32_t choice) {
  const Process *const source = whole->process;
  Process *const process = &part->process;
  Exits exits = {.worth = problem_gain(whole, choice)};
  for (uint32_t b = source->first_branch[choice]; b < source->first_branch[choice + 1]; b++) {
    const uint32_t target = local[source->target[b]];
    if (target == NOWHERE)
      add_exit(&exits, source->weight[b], whole->value[source->target[b]], whole->top);
    else if (target != process->state_count)
      process_add_branch(process, target, source->weight[b]);
  }
  if (exits.to_zero > 0)
    process_add_branch(process, part_zero_sink(part), (double)exits.to_zero);
  if (exits.to_top > 0)
    process_add_branch(process, part_top_sink(part), (double)exits.to_top);
  if (process_branches_of(process, process->choice_count) == 0) {
    const bool worthless = problem_idle_value(whole, choice) == 0;
    process_add_branch(process, worthless ? part_zero_sink(part) : part_top_sink(part), 1);
  }
  if (exits.worth_something)
    exits.worth = bounds_widen(exits.worth, rounding_slack(process_branches_of(source, choice)));
  part->problem.gain[process->choice_count] = exits.worth;
  part->origin[process->choice_count] = choice;
  process_end_choice(process);
}

static void end_state(Part *part, Role role, Bounds value) {
  const uint32_t state = part->process.state_count;
  part->problem.role[state] = role;
  part->problem.value[state] = value;
  part->problem.choice[state] = part->process.first_choice[state];
  process_end_state(&part->process);
}

void part_extract(Part *part, const Problem *whole, Selection selection) {
  make_room(part, whole, selection);
  const uint32_t *const first_choice = whole->process->first_choice;
  for (uint32_t i = 0; i < selection.count; i++) {
    const uint32_t state = selection.states[i];
    for (uint32_t c = first_choice[state]; c < first_choice[state + 1]; c++)
      if (!selection.kept || selection.kept[c])
        copy_choice(part, whole, selection.local, c);
    if (i + 1 == selection.count ||
        selection.local[selection.states[i + 1]] != selection.local[state])
      end_state(part, whole->role[state], (Bounds){0, whole->top});
  }
  process_end_choice(&part->process);
  end_state(part, ROLE_FIXED, bounds_exactly(0));
  process_end_choice(&part->process);
  end_state(part, ROLE_FIXED, bounds_exactly(whole->top));
}

void part_extract_states(Part *part, const Problem *whole, const uint32_t *states, uint32_t count,
                         uint32_t *local) {
  for (uint32_t i = 0; i < count; i++)
    local[states[i]] = i;
  part_extract(part, whole, (Selection){states, count, local, NULL});
  for (uint32_t i = 0; i < count; i++)
    local[states[i]] = NOWHERE;
}

void part_commit(Part *part, const Part *whole, Role side) {
  const Process *const process = &whole->process;
  uint32_t *const same = part_blank_numbering(process->state_count);
  bool *const kept = large_allocate(process->choice_count, sizeof(bool));
  for (uint32_t state = 0; state < whole->open_count; state++) {
    same[state] = state;
    for (uint32_t c = process->first_choice[state]; c < process->first_choice[state + 1]; c++)
      kept[c] = whole->problem.role[state] != side || whole->problem.choice[state] == c;
  }
  part_extract(part, &whole->problem, (Selection){same, whole->open_count, same, kept});
  free(same);
  free(kept);
}

uint32_t *part_blank_numbering(uint32_t state_count) {
  uint32_t *const numbers = large_reallocate(NULL, (size_t)state_count + 1, sizeof(uint32_t));
  return memset(numbers, 0xff, state_count * sizeof(uint32_t));
}

void part_free(Part *part) {
  free(part->problem.gain);
  free(part->problem.role);
  free(part->problem.value);
  free(part->problem.choice);
  free(part->origin);
  process_free(&part->process);
}
