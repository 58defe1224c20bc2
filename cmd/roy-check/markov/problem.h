// The equations behind every unbounded query, on chains, decision processes and games alike:
//
//   value(s) = best over the choices c of s of (gain(c) + sum of weight * value(target)) / weights
//
// with the values of some states fixed. A problem borrows its arrays.
#ifndef ROY_MARKOV_PROBLEM_H
#define ROY_MARKOV_PROBLEM_H

#include "bounds.h"
#include "process.h"

enum { ROLE_FIXED, ROLE_MAXIMISE, ROLE_MINIMISE };
typedef uint8_t Role;

typedef struct {
  const Process *process;
  Bounds *gain;        // by choice; NULL for none
  double top;          // the greatest value: 1 for probabilities, infinity for rewards
  bool staying_is_top; // a run that never meets a fixed state is worth `top`, not just its gains
  Role *role;          // by state
  Bounds *value;       // by state: given where fixed, and found elsewhere
  uint32_t *choice;    // by state: an optimal choice is left here; may be NULL
} Problem;

// What a solver may spend. Bounds are true whenever it stops; they may then be wide.
typedef struct {
  double precision; // relative
  double deadline;  // by clock_seconds
  uint64_t memory;  // bytes, for state elimination
  size_t jobs;
} Effort;

// Also shows progress.
bool effort_spent(const Effort *effort);

static inline Role role_opposite(Role role) {
  return role == ROLE_MAXIMISE ? ROLE_MINIMISE : ROLE_MAXIMISE;
}

// The side that loses by staying for ever, and so must make progress.
static inline Role problem_eager_role(const Problem *problem) {
  return problem->staying_is_top ? ROLE_MINIMISE : ROLE_MAXIMISE;
}

static inline Bounds problem_gain(const Problem *problem, uint32_t choice) {
  return problem->gain ? problem->gain[choice] : bounds_exactly(0);
}

// The bound that a side can count on.
static inline double role_bound(Role role, Bounds bounds) {
  return role == ROLE_MAXIMISE ? bounds.lo : bounds.hi;
}

static inline bool role_prefers(Role role, double a, double b) {
  return role == ROLE_MAXIMISE ? a > b : a < b;
}

// The worth of a choice that only ever returns to its state.
static inline double problem_idle_value(const Problem *problem, uint32_t choice) {
  return problem->staying_is_top || problem_gain(problem, choice).hi > 0 ? problem->top : 0;
}

// One step of the equations, exact where all successors agree. Branches to `looping` (or NOWHERE)
// are taken again until another is.
Bounds problem_choice_value(const Problem *problem, uint32_t choice, uint32_t looping);
Bounds problem_state_value(const Problem *problem, uint32_t state, uint32_t looping,
                           uint32_t *best);

// Whether every value is as precise as asked, beyond the gap that the gains came with.
bool problem_is_solved(const Problem *problem, double precision);

#endif
