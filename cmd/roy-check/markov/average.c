#include "average.h"

#include "attractor.h"
#include "components.h"
#include "core/memory.h"
#include "eliminate.h"
#include "pace.h"

#include <string.h>

enum { MOST_ROUNDS = 50, ELIMINATIONS_IN_A_TURN = 12 };
#define LARGEST_BIAS 1e250

// Works on a compact copy of the component.
typedef struct {
  const Effort *effort;
  Role side;
  Process process;
  Bounds *gain;     // by choice
  uint32_t *origin; // by choice: the whole problem's
  Bounds gain_range, average;
  uint32_t *choice;
  double *bias;
  double *drift; // of the choice: gain + sum of weight * (bias(target) - bias(state))
} Averaging;

static void copy_component(Averaging *averaging, const Problem *problem, Selection component) {
  const Process *const source = problem->process;
  size_t branches = 0;
  for (uint32_t i = 0; i < component.count; i++)
    branches += process_state_branch(source, component.states[i] + 1) -
                process_state_branch(source, component.states[i]);
  averaging->process = process_with_room(component.count, branches, branches);
  averaging->gain = allocate(branches, sizeof(Bounds));
  averaging->origin = allocate(branches, sizeof(uint32_t));
  for (uint32_t i = 0; i < component.count; i++) {
    const uint32_t state = component.states[i];
    for (uint32_t c = source->first_choice[state]; c < source->first_choice[state + 1]; c++) {
      if (!component.kept[c])
        continue;
      for (uint32_t b = source->first_branch[c]; b < source->first_branch[c + 1]; b++)
        process_add_branch(&averaging->process, component.local[source->target[b]],
                           source->weight[b]);
      averaging->gain[averaging->process.choice_count] = problem->gain[c];
      averaging->origin[averaging->process.choice_count] = c;
      process_end_choice(&averaging->process);
      averaging->gain_range = bounds_hull(averaging->gain_range, problem->gain[c]);
    }
    process_end_state(&averaging->process);
  }
}

static Bounds choice_drift(const Averaging *averaging, uint32_t state, uint32_t choice) {
  const Process *const process = &averaging->process;
  const Bounds gain = averaging->gain[choice];
  double sum = 0, size = gain.hi;
  for (uint32_t b = process->first_branch[choice]; b < process->first_branch[choice + 1]; b++) {
    const double term =
        process->weight[b] * (averaging->bias[process->target[b]] - averaging->bias[state]);
    sum += term;
    size += fabs(term);
  }
  const double error = size * rounding_slack(process_branches_of(process, choice));
  return (Bounds){gain.lo + sum - error, gain.hi + sum + error};
}

static void choose(Averaging *averaging, uint32_t state, uint32_t choice, Bounds drift) {
  averaging->choice[state] = choice;
  averaging->drift[state] = (drift.lo + drift.hi) / 2;
}

static Bounds best_drift(Averaging *averaging, uint32_t state) {
  const uint32_t *const first_choice = averaging->process.first_choice;
  const Role side = averaging->side;
  Bounds best = bounds_exactly(side == ROLE_MAXIMISE ? -INFINITY : INFINITY);
  for (uint32_t c = first_choice[state]; c < first_choice[state + 1]; c++) {
    const Bounds drift = choice_drift(averaging, state, c);
    if (role_prefers(side, role_bound(side, drift), role_bound(side, best)))
      choose(averaging, state, c, drift);
    best = side == ROLE_MAXIMISE ? (Bounds){greater(best.lo, drift.lo), greater(best.hi, drift.hi)}
                                 : (Bounds){lesser(best.lo, drift.lo), lesser(best.hi, drift.hi)};
  }
  return best;
}

// The best average lies between the least and the greatest of the states' best drifts, and so does
// that of the choices made here. True if there is no need or time for more.
static bool measure(Averaging *averaging) {
  Bounds range = {INFINITY, -INFINITY};
  for (uint32_t state = 0; state < averaging->process.state_count; state++)
    range = bounds_hull(range, best_drift(averaging, state));
  range = bounds_intersect(range, averaging->gain_range);
  averaging->average = bounds_intersect(averaging->average, range);
  return bounds_within(range, averaging->effort->precision) || effort_spent(averaging->effort);
}

// The steps are short enough to break periods.
static bool iterate(Averaging *averaging, uint64_t sweeps) {
  for (; !measure(averaging); sweeps--) {
    if (sweeps == 0)
      return false;
    for (uint32_t state = 0; state < averaging->process.state_count; state++)
      averaging->bias[state] += 0.75 * (averaging->drift[state] - averaging->drift[0]);
  }
  return true;
}

// By choice: whether it is made.
static bool *chosen(const Averaging *averaging) {
  bool *const set = allocate(averaging->process.choice_count, sizeof *set);
  for (uint32_t state = 0; state < averaging->process.state_count; state++)
    set[averaging->choice[state]] = true;
  return set;
}

// Of the states to which the choices keep returning, the one with the best drift.
static uint32_t find_home(const Averaging *averaging, const Predecessors *predecessors) {
  EndComponents classes = end_components_of(&averaging->process, predecessors, chosen(averaging));
  uint32_t home = classes.states[0];
  for (uint32_t i = 1; i < classes.first[classes.count]; i++)
    if (role_prefers(averaging->side, averaging->drift[classes.states[i]], averaging->drift[home]))
      home = classes.states[i];
  end_components_free(&classes);
  return home;
}

// Changes only the choices that never lead there.
static void lead_home(Averaging *averaging, const Predecessors *predecessors, uint32_t home) {
  const uint32_t count = averaging->process.state_count;
  Role *const role = memset(allocate(count, sizeof *role), averaging->side, count);
  bool *const leads = allocate(count, sizeof *leads), *const usable = chosen(averaging);
  Attraction attraction = {&averaging->process, predecessors, role,
                           averaging->side,     usable,       .choice = averaging->choice};
  leads[home] = true;
  attract_possibly(&attraction, leads);
  attraction.usable = NULL;
  attract_possibly(&attraction, leads);
  for (uint32_t state = 0; state < count; state++) {
    const uint32_t choice = averaging->choice[state];
    choose(averaging, state, choice, choice_drift(averaging, state, choice));
  }
  free(role);
  free(leads);
  free(usable);
}

// The chain that the choices leave, without its home.
static void extract_trips(Part *trips, const Averaging *averaging, uint32_t home) {
  const uint32_t count = averaging->process.state_count;
  uint32_t *const states = allocate(count, sizeof *states);
  uint32_t *const local = part_blank_numbering(count);
  for (uint32_t i = 0; i + 1 < count; i++)
    local[states[i] = i + (i >= home)] = i;
  bool *const kept = chosen(averaging);
  const Problem whole = {.process = &averaging->process,
                         .top = INFINITY,
                         .role = memset(allocate(count, sizeof(Role)), averaging->side, count),
                         .value = allocate(count, sizeof(Bounds))};
  part_extract(trips, &whole, (Selection){states, count - 1, local, kept});
  free(whole.role);
  free(whole.value);
  free(kept);
  free(states);
  free(local);
}

// Replaces each state's amount by the expected sum of the amounts until the next arrival at home.
static bool sum_until_home(const Averaging *averaging, uint32_t home, uint64_t work,
                           double *amounts) {
  Part trips;
  extract_trips(&trips, averaging, home);
  for (uint32_t i = 0; i < trips.open_count; i++)
    trips.problem.gain[i] = bounds_exactly(amounts[i + (i >= home)]);
  const bool finished = eliminate_chain_roughly(&trips, work, averaging->effort);
  for (uint32_t i = 0; i < trips.open_count; i++)
    amounts[i + (i >= home)] = trips.problem.value[i].lo;
  part_free(&trips);
  const Process *const process = &averaging->process;
  const uint32_t choice = averaging->choice[home];
  for (uint32_t b = process->first_branch[choice]; b < process->first_branch[choice + 1]; b++)
    if (process->target[b] != home)
      amounts[home] += process->weight[b] * amounts[process->target[b]];
  return finished;
}

// Moves the bias so that all the choices have the same drift. Only the correction is solved for, so
// a later round also mends an earlier one's rounding.
static bool level_drifts(Averaging *averaging, uint32_t home, uint64_t work) {
  const uint32_t count = averaging->process.state_count;
  double *const excess = allocate(count, sizeof *excess);
  double *const steps = allocate(count, sizeof *steps);
  double least = INFINITY;
  for (uint32_t state = 0; state < count; state++)
    least = lesser(least, averaging->drift[state]);
  for (uint32_t state = 0; state < count; state++) {
    excess[state] = averaging->drift[state] - least;
    steps[state] = 1;
  }
  bool levelled =
      sum_until_home(averaging, home, work, excess) && sum_until_home(averaging, home, work, steps);
  for (uint32_t state = 0; levelled && state < count; state++) {
    averaging->bias[state] += excess[state] - excess[home] / steps[home] * steps[state];
    levelled = fabs(averaging->bias[state]) < LARGEST_BIAS;
  }
  free(excess);
  free(steps);
  return levelled;
}

// Unless it finishes the job, it leaves the bias as iteration had it.
static bool improve(Averaging *averaging, uint64_t work) {
  const size_t size = averaging->process.state_count * sizeof(double);
  double *const iterated = memcpy(allocate(size, 1), averaging->bias, size);
  Predecessors predecessors = predecessors_of(&averaging->process);
  bool finished = false;
  for (int round = 0; round < MOST_ROUNDS && !finished; round++) {
    const uint32_t home = find_home(averaging, &predecessors);
    lead_home(averaging, &predecessors, home);
    if (!level_drifts(averaging, home, work))
      break;
    finished = measure(averaging);
  }
  memcpy(averaging->bias, iterated, size);
  predecessors_free(&predecessors);
  free(iterated);
  return finished;
}

Bounds average_optimise(const Problem *problem, Selection component, const Effort *effort) {
  Averaging averaging = {.effort = effort,
                         .side = problem->role[component.states[0]],
                         .gain_range = {INFINITY, 0},
                         .average = {0, INFINITY},
                         .choice = allocate(component.count, sizeof(uint32_t)),
                         .bias = allocate(component.count, sizeof(double)),
                         .drift = allocate(component.count, sizeof(double))};
  copy_component(&averaging, problem, component);
  Pace pace = pace_start(4 * (uint64_t)process_branch_count(&averaging.process));
  while (!pace.hopeless && !iterate(&averaging, pace.sweeps))
    if (improve(&averaging, pace_next(&pace, &averaging.average, 1) / ELIMINATIONS_IN_A_TURN))
      break;
  for (uint32_t i = 0; i < component.count; i++)
    problem->choice[component.states[i]] = averaging.origin[averaging.choice[i]];
  process_free(&averaging.process);
  free(averaging.gain);
  free(averaging.origin);
  free(averaging.choice);
  free(averaging.bias);
  free(averaging.drift);
  return averaging.average;
}
