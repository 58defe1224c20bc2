#include "model/zone/steps.h"

#include "model/state.h"

#include <math.h>

// All times beyond the largest constant are alike.
static inline int32_t whole_time(const ZonePlan *plan, double time) {
  const double scaled = time * plan->scale, beyond = plan->most + 1;
  if (!(fabs(scaled) < beyond))
    return (int32_t)copysign(beyond, scaled);
  return (int32_t)(scaled + (scaled < 0 ? -0.5 : 0.5));
}

static bool is_announced(const ZonePlan *plan, RoyConstraint constraint, int32_t constant) {
  const bool settled_by_sign = (constraint.minus == ROY_NONE && constant < 0) ||
                               (constraint.clock == ROY_NONE && constant > 0);
  return constraint.clock + 1 < plan->size && constraint.minus + 1 < plan->size &&
         (settled_by_sign ||
          (abs(constant) <= plan->most && fabs(constraint.bound * plan->scale - constant) < 1e-6));
}

static void add_constraint(RoySink *sink, RoyConstraint constraint) {
  Stepper *const stepper = (Stepper *)sink;
  const int32_t constant = whole_time(stepper->plan, constraint.bound);
  if (is_announced(stepper->plan, constraint, constant)) {
    PUSH(*stepper->into, (Difference){constraint.clock + 1, constraint.minus + 1,
                                      dbm_bound(constant, constraint.strict)});
  } else if (constraint.bound != INFINITY) {
    error_set(stepper->error,
              "the model compares a clock with %g, which its clock_bounds leave out",
              fabs(constraint.bound));
    stepper->status = ROY_FAULT;
  }
}

static RoySink *list_into(Stepper *stepper, Differences *into) {
  into->count = 0;
  stepper->into = into;
  return &stepper->sink;
}

static RoyStatus checked(Stepper *stepper, const RoyWork *work, RoyStatus status) {
  if (!work_check(work, status, stepper->error))
    stepper->status = ROY_FAULT;
  return stepper->status == ROY_FAULT ? ROY_FAULT : status;
}

RoyStatus stepper_invariant(Stepper *stepper, const RoyState *state, Invariant *invariant) {
  invariant->urgent = false;
  return checked(stepper, &stepper->aside,
                 stepper->plan->model->table.invariant(&stepper->aside, state,
                                                       list_into(stepper, &invariant->limits),
                                                       &invariant->urgent));
}

RoyStatus stepper_initial(Stepper *stepper, uint64_t index) {
  const Model *const model = stepper->plan->model;
  stepper->status = ROY_OK;
  state_clear(model->context, &stepper->next);
  stepper->step.action = index;
  stepper->step.guard.count = 0;
  stepper->step.next = &stepper->next;
  const RoyStatus status =
      checked(stepper, &stepper->work, model->table.initial(&stepper->work, index, &stepper->next));
  return status == ROY_OK ? stepper_invariant(stepper, &stepper->next, &stepper->step.invariant)
                          : status;
}

static bool is_admitted(Stepper *stepper, RoyWork *work, RoyAction action) {
  TimedStep *const step = &stepper->step;
  step->action = action;
  return checked(stepper, work,
                 stepper->plan->model->table.guard(work, &stepper->source, action,
                                                   list_into(stepper, &step->guard))) == ROY_OK &&
         stepper->visitor.admits(stepper->visitor.context, &step->guard);
}

static void arrive(Stepper *stepper, const RoyState *next) {
  stepper->step.next = next;
  if (stepper_invariant(stepper, next, &stepper->step.invariant) == ROY_OK)
    stepper->status = stepper->visitor.take(stepper->visitor.context, &stepper->step);
}

static void take_branch(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                        double weight) {
  Stepper *const stepper = (Stepper *)sink;
  (void)choice, (void)weight;
  if (stepper->status == ROY_OK && is_admitted(stepper, &stepper->aside, action))
    arrive(stepper, next);
}

static void take_actions(Stepper *stepper) {
  const Model *const model = stepper->plan->model;
  RoyWork *const work = &stepper->work;
  checked(stepper, work,
          model->table.actions(work, &stepper->source, gather_clear(&stepper->gather)));
  for (size_t i = 0; i < stepper->gather.actions.count && stepper->status == ROY_OK; i++) {
    const RoyAction action = stepper->gather.actions.items[i];
    if (!is_admitted(stepper, work, action))
      continue;
    state_copy(model->context, &stepper->next, &stepper->source);
    const RoyStatus status = model->table.next(work, &stepper->next, action);
    if (!(status == ROY_FAULT && stepper->skips_faults) && checked(stepper, work, status) == ROY_OK)
      arrive(stepper, &stepper->next);
  }
}

bool stepper_each(Stepper *stepper, const RoyState *state, StepVisitor visitor) {
  const Model *const model = stepper->plan->model;
  state_copy(model->context, &stepper->source, state);
  state_hide_clocks(model->context, &stepper->source);
  stepper->visitor = visitor;
  stepper->status = ROY_OK;
  if (model->table.successors)
    checked(stepper, &stepper->work,
            model->table.successors(&stepper->work, &stepper->source, &stepper->sink));
  else
    take_actions(stepper);
  return stepper->status != ROY_FAULT;
}

int32_t step_reset(const ZonePlan *plan, const TimedStep *step, size_t row) {
  if (row == 0 || row == plan->watch || !(step->next->clocks[row - 1] >= 0))
    return -1;
  return whole_time(plan, step->next->clocks[row - 1]);
}

Difference step_precondition(const ZonePlan *plan, const TimedStep *step, Difference after) {
  const int32_t first = step_reset(plan, step, after.i), second = step_reset(plan, step, after.j);
  return (Difference){first < 0 ? after.i : 0, second < 0 ? after.j : 0,
                      after.bound - (first < 0 ? 0 : 2 * first) + (second < 0 ? 0 : 2 * second)};
}

void stepper_init(Stepper *stepper, const ZonePlan *plan) {
  *stepper = (Stepper){.sink = {.constraint = add_constraint, .branch = take_branch},
                       .plan = plan,
                       .work = work_new(plan->model),
                       .aside = work_new(plan->model),
                       .gather = gather_new(),
                       .source = state_new(plan->model->context),
                       .next = state_new(plan->model->context),
                       .status = ROY_OK};
}

void stepper_free(Stepper *stepper) {
  const Model *const model = stepper->plan->model;
  work_free(model, &stepper->work);
  work_free(model, &stepper->aside);
  gather_free(&stepper->gather);
  state_free(model->context, &stepper->source);
  state_free(model->context, &stepper->next);
  free(stepper->step.guard.items);
  free(stepper->step.invariant.limits.items);
}
