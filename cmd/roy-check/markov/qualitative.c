#include "qualitative.h"

#include "attractor.h"
#include "core/memory.h"

#include <string.h>

bool qualitative_settle_chain(Part *part) {
  Problem *const problem = &part->problem;
  bool gains = false, to_zero = false, to_top = false;
  for (uint32_t state = 0; state < part->open_count; state++)
    gains |= problem->gain[state].hi > 0;
  for (uint32_t b = 0; b < process_branch_count(&part->process); b++) {
    to_zero |= part->process.target[b] == part_zero_sink(part);
    to_top |= part->process.target[b] == part_top_sink(part);
  }
  bool is_top = true;
  if (!to_zero && !to_top)
    is_top = gains || problem->staying_is_top;
  else if (!gains && !to_top)
    is_top = false;
  else if (to_zero && !(to_top && isinf(problem->top)))
    return false;
  for (uint32_t state = 0; state < part->open_count; state++)
    problem->value[state] = bounds_exactly(is_top ? problem->top : 0);
  return true;
}

typedef struct {
  Part *part;
  Attraction attraction;
  bool *set;
  bool *gaining, *free_of_gain; // by choice
  bool settled_any;
} Analysis;

static void start_from(Analysis *analysis, uint32_t sink) {
  memset(analysis->set, false, analysis->part->process.state_count);
  analysis->set[sink] = true;
}

// Fixes the open states that are in the set, or those that are not.
static void settle(Analysis *analysis, bool members, double value) {
  Problem *const problem = &analysis->part->problem;
  for (uint32_t state = 0; state < analysis->part->open_count; state++) {
    if (analysis->set[state] != members || problem->role[state] == ROLE_FIXED)
      continue;
    problem->role[state] = ROLE_FIXED;
    problem->value[state] = bounds_exactly(value);
    problem->choice[state] = analysis->attraction.choice[state];
    analysis->settled_any = true;
  }
}

static uint32_t set_size(const Analysis *analysis) {
  uint32_t size = 0;
  for (uint32_t state = 0; state < analysis->part->process.state_count; state++)
    size += analysis->set[state];
  return size;
}

// A total reward is infinite where the maximiser has a chance to gain infinitely often.
static void attract_endless_gain(Analysis *analysis) {
  Attraction recurring = analysis->attraction;
  recurring.winning = analysis->gaining;
  uint32_t size = 0;
  do {
    attract_possibly(&analysis->attraction, analysis->set);
    size = set_size(analysis);
    attract_surely(&recurring, analysis->set);
  } while (set_size(analysis) > size);
}

static void keep_progress(const Analysis *analysis) {
  memcpy(analysis->part->problem.choice, analysis->attraction.choice,
         analysis->part->open_count * sizeof(uint32_t));
}

static void analyse_for_maximiser(Analysis *analysis) {
  const Part *const part = analysis->part;
  Attraction to_gain = analysis->attraction;
  to_gain.winning = analysis->gaining;
  start_from(analysis, part_top_sink(part));
  attract_possibly(&to_gain, analysis->set);
  keep_progress(analysis);
  settle(analysis, false, 0);

  start_from(analysis, part_top_sink(part));
  if (isinf(part->problem.top))
    attract_endless_gain(analysis);
  else
    attract_surely(&analysis->attraction, analysis->set);
  settle(analysis, true, part->problem.top);
}

static void analyse_for_minimiser(Analysis *analysis) {
  const Part *const part = analysis->part;
  start_from(analysis, part_zero_sink(part));
  if (isinf(part->problem.top))
    attract_surely(&analysis->attraction, analysis->set);
  else
    attract_possibly(&analysis->attraction, analysis->set);
  keep_progress(analysis);
  settle(analysis, false, part->problem.top);

  Attraction for_free = analysis->attraction;
  for_free.usable = analysis->free_of_gain;
  start_from(analysis, part_zero_sink(part));
  attract_surely(&for_free, analysis->set);
  settle(analysis, true, 0);
}

bool qualitative_settle(Part *part, const Predecessors *predecessors) {
  const Process *const process = &part->process;
  Analysis analysis = {
      .part = part,
      .attraction = {.process = process,
                     .predecessors = predecessors,
                     .role = part->problem.role,
                     .side = problem_eager_role(&part->problem),
                     .choice = allocate(process->state_count, sizeof(uint32_t))},
      .set = allocate(process->state_count, sizeof(bool)),
      .gaining = allocate(process->choice_count, sizeof(bool)),
      .free_of_gain = allocate(process->choice_count, sizeof(bool)),
  };
  memcpy(analysis.attraction.choice, process->first_choice,
         process->state_count * sizeof(uint32_t));
  for (uint32_t c = 0; c < process->choice_count; c++) {
    analysis.gaining[c] = part->problem.gain[c].hi > 0;
    analysis.free_of_gain[c] = !analysis.gaining[c];
  }
  if (part->problem.staying_is_top)
    analyse_for_minimiser(&analysis);
  else
    analyse_for_maximiser(&analysis);
  free(analysis.attraction.choice);
  free(analysis.set);
  free(analysis.gaining);
  free(analysis.free_of_gain);
  return analysis.settled_any;
}
