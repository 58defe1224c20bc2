// E and A beside P, R and S. Each branch becomes a choice of its own, which one side makes for E
// and the other for A.
#include "evaluate.h"

#include "attractor.h"
#include "question.h"

static Process branches_as_choices(const Process *source) {
  const uint32_t branches = process_branch_count(source);
  Process process = process_with_room(source->state_count, branches, branches);
  for (uint32_t state = 0; state < source->state_count; state++) {
    for (uint32_t b = process_state_branch(source, state);
         b < process_state_branch(source, state + 1); b++) {
      process_add_branch(&process, source->target[b], 1);
      process_end_choice(&process);
    }
    process_end_state(&process);
  }
  return process;
}

static bool *step_back(const Process *process, bool some, const bool *goal) {
  bool *const set = allocate(process->state_count, sizeof *set);
  for (uint32_t state = 0; state < process->state_count; state++) {
    uint32_t hits = 0;
    for (uint32_t c = process->first_choice[state]; c < process->first_choice[state + 1]; c++)
      hits += goal[process->target[c]];
    set[state] = some ? hits > 0 : hits == process_choices_of(process, state);
  }
  return set;
}

static bool *reach_back(const Process *process, bool some, const bool *hold, const bool *goal) {
  const uint32_t count = process->state_count;
  Predecessors predecessors = predecessors_of(process);
  Role *const role = allocate(count, sizeof *role);
  for (uint32_t state = 0; state < count; state++)
    role[state] = hold && !hold[state] ? ROLE_FIXED : some ? ROLE_MAXIMISE : ROLE_MINIMISE;
  const Attraction attraction = {process, &predecessors, role, ROLE_MAXIMISE,
                                 .choice = allocate(count, sizeof(uint32_t))};
  bool *const set = memcpy(allocate(count, sizeof *set), goal, count);
  attract_possibly(&attraction, set);
  free(attraction.choice);
  free(role);
  predecessors_free(&predecessors);
  return set;
}

static Bounds *quantify(const Process *source, bool exists, const PathShape *path,
                        const Truths *hold, const Truths *goal) {
  Process process = branches_as_choices(source);
  const bool some = exists != path->negated;
  bool *const sure = path->is_next ? step_back(&process, some, goal->sure)
                                   : reach_back(&process, some, hold->sure, goal->sure);
  bool *const possible = path->is_next ? step_back(&process, some, goal->possible)
                                       : reach_back(&process, some, hold->possible, goal->possible);
  Bounds *const values = allocate(process.state_count, sizeof *values);
  for (uint32_t state = 0; state < process.state_count; state++)
    values[state] = path->negated ? (Bounds){!possible[state], !sure[state]}
                                  : (Bounds){sure[state], possible[state]};
  free(sure);
  free(possible);
  process_free(&process);
  return values;
}

Bounds *quantifier_evaluate(Evaluation *evaluation, const Expr *quantifier) {
  PathShape path;
  bool simple = false;
  Truths hold = {0}, goal = {0};
  const bool ready = question_read_path(evaluation->scope, quantifier->operands[0], &path, &simple,
                                        evaluation->error) &&
                     evaluate_truths(evaluation, path.hold, false, &hold) &&
                     evaluate_truths(evaluation, path.goal, path.goal_negated, &goal);
  Bounds *const values = ready ? quantify(&evaluation->matrix->process,
                                          quantifier->kind == EXPR_EXISTS, &path, &hold, &goal)
                               : NULL;
  truths_free(&hold);
  truths_free(&goal);
  return values;
}
