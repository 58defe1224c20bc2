#include "long_run.h"

#include "attractor.h"
#include "average.h"
#include "chain.h"
#include "components.h"
#include "core/memory.h"
#include "solve.h"

#include <string.h>

typedef struct {
  Problem *problem;
  const Effort *effort;
  uint32_t *local;
  bool *member;
} Classes;

static bool is_closed(const Classes *classes, const uint32_t *states, uint32_t count) {
  const Process *const process = classes->problem->process;
  bool closed = true;
  for (uint32_t i = 0; i < count; i++)
    classes->member[states[i]] = true;
  for (uint32_t i = 0; i < count && closed; i++)
    for (uint32_t b = process->first_branch[states[i]]; b < process->first_branch[states[i] + 1];
         b++)
      closed &= classes->member[process->target[b]];
  for (uint32_t i = 0; i < count; i++)
    classes->member[states[i]] = false;
  return closed;
}

static void average_class(const Classes *classes, const uint32_t *states, uint32_t count) {
  Problem *const problem = classes->problem;
  Bounds average = problem->gain[states[0]];
  if (count > 1) {
    Part part;
    part_extract_states(&part, problem, states, count, classes->local);
    average = chain_average(&part, classes->effort);
    part_free(&part);
  }
  for (uint32_t i = 0; i < count; i++) {
    problem->value[states[i]] = average;
    problem->role[states[i]] = ROLE_FIXED;
  }
}

static void visit_component(void *context, uint32_t *states, uint32_t count) {
  const Classes *const classes = context;
  if (!is_closed(classes, states, count))
    return;
  problem_order_component(classes->problem, states, count, classes->local);
  average_class(classes, states, count);
}

static void average_whole(const Classes *classes) {
  const uint32_t count = classes->problem->process->state_count;
  uint32_t *const states = allocate(count, sizeof *states);
  for (uint32_t i = 0; i < count; i++)
    states[i] = count - 1 - i;
  average_class(classes, states, count);
  free(states);
}

static void solve_chain(Problem *problem, const Effort *effort) {
  const uint32_t states = problem->process->state_count;
  Classes classes = {problem, effort, part_blank_numbering(states), allocate(states, sizeof(bool))};
  if (component_is_plainly_whole(problem->process))
    average_whole(&classes);
  else
    components_visit(problem->process, problem->role, NULL, visit_component, &classes);
  free(classes.local);
  free(classes.member);
  Problem outcome = *problem;
  outcome.gain = NULL;
  problem_solve(&outcome, effort);
}

typedef struct {
  const Problem *problem;
  Role role;
  Predecessors predecessors;
  EndComponents components;
  uint32_t *choice; // by state: for staying in its end component
  Bounds *average;  // by end component
} Ends;

// The states that can end up making only the most welcome gain there is, 0 or `top`. Iteration
// would never find their average exactly.
static bool *attract_to_ideal(Ends *ends, double ideal) {
  const Process *const process = ends->problem->process;
  bool *const usable = allocate(process->choice_count, sizeof(bool));
  for (uint32_t c = 0; c < process->choice_count; c++)
    usable[c] = ends->problem->gain[c].lo == ideal && ends->problem->gain[c].hi == ideal;
  EndComponents best = end_components_of(process, &ends->predecessors, usable);
  bool *const set = allocate(process->state_count, sizeof(bool));
  for (uint32_t c = 0; c < process->choice_count; c++)
    if (best.inside[c]) {
      set[ends->predecessors.owner[c]] = true;
      ends->choice[ends->predecessors.owner[c]] = c;
    }
  end_components_free(&best);
  attract_possibly(&(Attraction){.process = process,
                                 .predecessors = &ends->predecessors,
                                 .role = ends->problem->role,
                                 .side = ends->role,
                                 .usable = ends->components.inside,
                                 .choice = ends->choice},
                   set);
  return set;
}

static void average_ends(Ends *ends, const Effort *effort) {
  const double ideal = ends->role == ROLE_MAXIMISE ? ends->problem->top : 0;
  bool *const is_ideal = attract_to_ideal(ends, ideal);
  uint32_t *const local = allocate(ends->problem->process->state_count, sizeof *local);
  Problem staying = *ends->problem;
  staying.choice = ends->choice;
  for (uint32_t i = 0; i < ends->components.count; i++) {
    const uint32_t *const states = ends->components.states + ends->components.first[i];
    const uint32_t count = ends->components.first[i + 1] - ends->components.first[i];
    for (uint32_t j = 0; j < count; j++)
      local[states[j]] = j;
    const Selection component = {states, count, local, ends->components.inside};
    ends->average[i] =
        is_ideal[states[0]] ? bounds_exactly(ideal) : average_optimise(&staying, component, effort);
  }
  free(local);
  free(is_ideal);
}

// The process in which the first state of each end component has one more choice, last of all: to
// settle for its average, in a new state.
static Process with_settling(const Ends *ends) {
  const Process *const source = ends->problem->process;
  const size_t more = ends->components.count;
  uint32_t *const settles = part_blank_numbering(source->state_count);
  for (uint32_t i = 0; i < more; i++)
    settles[ends->components.states[ends->components.first[i]]] = source->state_count + i;
  Process process = process_with_room(source->state_count + more, source->choice_count + 2 * more,
                                      process_branch_count(source) + more);
  for (uint32_t state = 0; state < source->state_count; state++) {
    for (uint32_t c = source->first_choice[state]; c < source->first_choice[state + 1]; c++) {
      for (uint32_t b = source->first_branch[c]; b < source->first_branch[c + 1]; b++)
        process_add_branch(&process, source->target[b], source->weight[b]);
      process_end_choice(&process);
    }
    if (settles[state] != NOWHERE) {
      process_add_branch(&process, settles[state], 1);
      process_end_choice(&process);
    }
    process_end_state(&process);
  }
  for (size_t i = 0; i < more; i++) {
    process_end_choice(&process);
    process_end_state(&process);
  }
  free(settles);
  return process;
}

static void copy_choices(const Ends *ends, const Problem *outcome, uint32_t *choice) {
  const Process *const source = ends->problem->process;
  for (uint32_t state = 0; state < source->state_count; state++)
    choice[state] = source->first_choice[state] + outcome->choice[state] -
                    outcome->process->first_choice[state];
  for (uint32_t i = 0; i < ends->components.count; i++) {
    const uint32_t *const states = ends->components.states + ends->components.first[i];
    const uint32_t count = ends->components.first[i + 1] - ends->components.first[i];
    // Staying is right, too, where the value is the worst there is, and so any choice was made.
    const Bounds value = outcome->value[states[0]];
    const bool stays = choice[states[0]] == source->first_choice[states[0] + 1] ||
                       (value.lo == ends->average[i].lo && value.hi == ends->average[i].hi);
    for (uint32_t j = 0; stays && j < count; j++)
      choice[states[j]] = ends->choice[states[j]];
  }
}

static void choose_end(const Ends *ends, Problem *problem, const Effort *effort) {
  const uint32_t states = problem->process->state_count;
  Process process = with_settling(ends);
  Problem outcome = {.process = &process,
                     .top = problem->top,
                     .staying_is_top = ends->role == ROLE_MINIMISE,
                     .role = allocate(process.state_count, sizeof(Role)),
                     .value = allocate(process.state_count, sizeof(Bounds)),
                     .choice = allocate(process.state_count, sizeof(uint32_t))};
  memset(outcome.role, ends->role, states);
  memcpy(outcome.value + states, ends->average, ends->components.count * sizeof(Bounds));
  problem_solve(&outcome, effort);
  memcpy(problem->value, outcome.value, states * sizeof(Bounds));
  if (problem->choice)
    copy_choices(ends, &outcome, problem->choice);
  free(outcome.role);
  free(outcome.value);
  free(outcome.choice);
  process_free(&process);
}

static void solve_decisions(Problem *problem, const Effort *effort) {
  const Process *const process = problem->process;
  Ends ends = {.problem = problem,
               .role = problem->role[0],
               .predecessors = predecessors_of(process),
               .choice = allocate(process->state_count, sizeof(uint32_t))};
  bool *const all = memset(allocate(process->choice_count, 1), true, process->choice_count);
  ends.components = end_components_of(process, &ends.predecessors, all);
  ends.average = allocate(ends.components.count, sizeof(Bounds));
  average_ends(&ends, effort);
  choose_end(&ends, problem, effort);
  predecessors_free(&ends.predecessors);
  end_components_free(&ends.components);
  free(ends.choice);
  free(ends.average);
}

void long_run_solve(Problem *problem, const Effort *effort) {
  if (process_is_chain(problem->process))
    solve_chain(problem, effort);
  else
    solve_decisions(problem, effort);
}
