#include "components.h"

#include "core/memory.h"
#include "graph/components.h"

#include <string.h>

typedef struct {
  const Process *process;
  const Role *role;
  const bool *cut;
  ComponentVisitor *visit;
  void *context;
} Search;

// The cursor holds the next branch in its low half, and the end in its high half.
static uint32_t next_successor(void *context, uint32_t state, uint64_t *cursor) {
  const Search *const search = context;
  if (*cursor == 0)
    *cursor = (uint64_t)process_state_branch(search->process, state + 1) << 32 |
              process_state_branch(search->process, state);
  while ((uint32_t)*cursor < *cursor >> 32) {
    const uint32_t branch = (uint32_t)(*cursor)++;
    if (!search->cut || !search->cut[branch])
      return search->process->target[branch];
  }
  return NO_VERTEX;
}

static bool is_open(void *context, uint32_t state) {
  return ((const Search *)context)->role[state] != ROLE_FIXED;
}

static void reverse(uint32_t *states, uint32_t count) {
  for (uint32_t i = 0; i < count / 2; i++) {
    const uint32_t state = states[i];
    states[i] = states[count - 1 - i];
    states[count - 1 - i] = state;
  }
}

static void visit_reversed(void *context, uint32_t *states, uint32_t count) {
  const Search *const search = context;
  reverse(states, count);
  search->visit(search->context, states, count);
}

void components_visit(const Process *process, const Role *role, const bool *cut,
                      ComponentVisitor *visit, void *context) {
  Search search = {process, role, cut, visit, context};
  graph_components(
      &(ComponentSearch){process->state_count, &search, next_successor, is_open, visit_reversed});
}

void component_order(const Process *process, uint32_t *states, uint32_t count, uint32_t *local) {
  for (uint32_t i = 0; i + 1 < count; i++)
    local[states[i]] = 0;
  states[0] = states[count - 1];
  for (uint32_t next = 0, found = 1; found < count; next++) {
    const uint32_t end = process_state_branch(process, states[next] + 1);
    for (uint32_t b = process_state_branch(process, states[next]); b < end; b++)
      if (local[process->target[b]] != NOWHERE) {
        local[process->target[b]] = NOWHERE;
        states[found++] = process->target[b];
      }
  }
  reverse(states, count);
}

static bool follows_from_first(const Process *process) {
  uint32_t found = 1;
  for (uint32_t state = 0; state < found; state++) {
    const uint32_t end = process_state_branch(process, state + 1);
    for (uint32_t b = process_state_branch(process, state); b < end; b++)
      found += process->target[b] == found;
  }
  return found == process->state_count;
}

bool component_is_plainly_whole(const Process *process) {
  enum { MOST_SWEEPS = 24 };
  const uint32_t count = process->state_count;
  bool *const returns = allocate(count, sizeof *returns);
  returns[0] = true;
  uint32_t returning = 1;
  for (uint32_t sweep = 0, before = 0; sweep < MOST_SWEEPS && returning > before; sweep++) {
    before = returning;
    for (uint32_t i = 0; i < count; i++) {
      const uint32_t state = sweep % 2 ? i : count - 1 - i;
      const uint32_t end = process_state_branch(process, state + 1);
      for (uint32_t b = process_state_branch(process, state); b < end && !returns[state]; b++)
        returning += returns[state] = returns[process->target[b]];
    }
  }
  free(returns);
  return returning == count && follows_from_first(process);
}

// End components are what remains when choices that leave their component are dropped, and states
// without choices, until nothing changes.
typedef struct {
  const Process *process;
  const Predecessors *predecessors;
  EndComponents result;
  Role *role; // fixed once dropped
  bool *cut;
  uint32_t *choices_left, *component;
  ARRAY(uint32_t) dropped;
} Pruning;

static void drop_choice(Pruning *pruning, uint32_t choice) {
  const Process *const process = pruning->process;
  const uint32_t state = pruning->predecessors->owner[choice];
  pruning->result.inside[choice] = false;
  memset(pruning->cut + process->first_branch[choice], true, process_branches_of(process, choice));
  if (--pruning->choices_left[state] == 0) {
    pruning->role[state] = ROLE_FIXED;
    PUSH(pruning->dropped, state);
  }
}

static void drop_consequences(Pruning *pruning) {
  const Predecessors *const predecessors = pruning->predecessors;
  while (pruning->dropped.count) {
    const uint32_t state = pruning->dropped.items[--pruning->dropped.count];
    for (uint32_t i = predecessors->first[state]; i < predecessors->first[state + 1]; i++)
      if (pruning->result.inside[predecessors->choice[i]])
        drop_choice(pruning, predecessors->choice[i]);
  }
}

static void record_component(void *context, uint32_t *states, uint32_t count) {
  Pruning *const pruning = context;
  EndComponents *const result = &pruning->result;
  for (uint32_t i = 0; i < count; i++)
    pruning->component[states[i]] = result->count;
  memcpy(result->states + result->first[result->count], states, count * sizeof *states);
  result->first[result->count + 1] = result->first[result->count] + count;
  result->count++;
}

static bool leaves_component(const Pruning *pruning, uint32_t choice) {
  const Process *const process = pruning->process;
  const uint32_t own = pruning->component[pruning->predecessors->owner[choice]];
  for (uint32_t b = process->first_branch[choice]; b < process->first_branch[choice + 1]; b++)
    if (pruning->component[process->target[b]] != own)
      return true;
  return false;
}

static bool prune_once(Pruning *pruning) {
  drop_consequences(pruning);
  pruning->result.count = 0;
  components_visit(pruning->process, pruning->role, pruning->cut, record_component, pruning);
  bool changed = false;
  for (uint32_t c = 0; c < pruning->process->choice_count; c++)
    if (pruning->result.inside[c] && leaves_component(pruning, c)) {
      drop_choice(pruning, c);
      changed = true;
    }
  return changed;
}

EndComponents end_components_of(const Process *process, const Predecessors *predecessors,
                                bool *usable) {
  const size_t states = process->state_count;
  Pruning pruning = {
      .process = process,
      .predecessors = predecessors,
      .result = {.first = allocate(states + 1, sizeof(uint32_t)),
                 .states = allocate(states, sizeof(uint32_t)),
                 .inside = usable},
      .role = allocate(states, sizeof(Role)),
      .cut = allocate(process_branch_count(process), sizeof(bool)),
      .choices_left = allocate(states, sizeof(uint32_t)),
      .component = allocate(states, sizeof(uint32_t)),
  };
  memset(pruning.role, ROLE_MAXIMISE, states);
  for (uint32_t state = 0; state < states; state++)
    pruning.choices_left[state] = process_choices_of(process, state);
  for (uint32_t c = 0; c < process->choice_count; c++)
    if (!usable[c] || process_branches_of(process, c) == 0)
      drop_choice(&pruning, c);
  while (prune_once(&pruning))
    ;
  free(pruning.role);
  free(pruning.cut);
  free(pruning.choices_left);
  free(pruning.component);
  free(pruning.dropped.items);
  return pruning.result;
}

void end_components_free(EndComponents *components) {
  free(components->first);
  free(components->states);
  free(components->inside);
}
