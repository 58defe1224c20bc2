// A timed model's steps, as zones need them: with constraints in whole numbers, and the resets.
#ifndef ROY_MODEL_ZONE_STEPS_H
#define ROY_MODEL_ZONE_STEPS_H

#include "model/zone/plan.h"

// How long a state may last.
typedef struct {
  Differences limits;
  bool urgent;
} Invariant;

typedef struct {
  RoyAction action;
  Differences guard;
  const RoyState *next; // its clocks are NaN, unless they are reset
  Invariant invariant;  // of the next state
} TimedStep;

typedef struct {
  void *context;
  bool (*admits)(void *context, const Differences *guard); // false skips the action
  RoyStatus (*take)(void *context, const TimedStep *step); // ROY_BLOCKED ends the listing
} StepVisitor;

// One for each thread and each listing under way; it must not move.
typedef struct {
  RoySink sink; // first, so that what is listed finds the rest
  const ZonePlan *plan;
  RoyWork work, aside; // the second is for questions during `successors`
  Gather gather;
  RoyState source, next;
  TimedStep step;
  Differences *into;
  StepVisitor visitor;
  RoyStatus status;
  Error *error;      // where faults go; the user of the stepper sets it
  bool skips_faults; // of steps, for zones that hold values which are never reached
} Stepper;

void stepper_init(Stepper *stepper, const ZonePlan *plan);
void stepper_free(Stepper *stepper);

// Gives the state with its invariant as a step, or ROY_BLOCKED if there is no such initial state.
RoyStatus stepper_initial(Stepper *stepper, uint64_t index);

// ROY_BLOCKED if the variables alone break it.
RoyStatus stepper_invariant(Stepper *stepper, const RoyState *state, Invariant *invariant);

// False after a fault.
bool stepper_each(Stepper *stepper, const RoyState *state, StepVisitor visitor);

// The whole value that a step resets a row's clock to, or -1.
int32_t step_reset(const ZonePlan *plan, const TimedStep *step, size_t row);

// What must hold before the step, for a difference to hold after it.
Difference step_precondition(const ZonePlan *plan, const TimedStep *step, Difference after);

#endif
