#include "model/zone/deadlocks.h"

void sorter_init(Sorter *sorter, const ZonePlan *plan) {
  *sorter = (Sorter){.live.size = plan->size,
                     .dead.size = plan->size,
                     .future = zone_new(plan->size),
                     .enabling = zone_new(plan->size)};
  stepper_init(&sorter->stepper, plan);
}

void sorter_free(Sorter *sorter) {
  stepper_free(&sorter->stepper);
  free(sorter->live.entries.items);
  free(sorter->dead.entries.items);
  free(sorter->future.entries);
  free(sorter->enabling.entries);
}

static bool admits(void *context, const Differences *guard) {
  Sorter *const sorter = context;
  zone_copy(sorter->enabling, sorter->future);
  return zone_constrain_all(sorter->enabling, guard);
}

static RoyStatus revive(void *context, const TimedStep *step) {
  Sorter *const sorter = context;
  const Differences *const limits = &step->invariant.limits;
  for (size_t i = 0; i < limits->count; i++)
    if (!zone_constrain(sorter->enabling,
                        step_precondition(sorter->stepper.plan, step, limits->items[i])))
      return ROY_OK;
  if (!sorter->urgent)
    zone_rewind(sorter->enabling);
  zones_subtract(&sorter->dead, sorter->enabling, &sorter->live);
  return sorter->dead.count ? ROY_OK : ROY_BLOCKED;
}

bool sorter_sort(Sorter *sorter, const RoyState *state, const Invariant *invariant, Dbm zone,
                 Error *error) {
  sorter->stepper.error = error;
  sorter->urgent = invariant->urgent;
  sorter->live.count = sorter->dead.count = 0;
  zones_add(&sorter->dead, zone);
  zone_copy(sorter->future, zone);
  if (!invariant->urgent)
    zone_wait(sorter->future, &invariant->limits);
  if (!stepper_each(&sorter->stepper, state, (StepVisitor){sorter, admits, revive}))
    return false;
  if (sorter->dead.count == 0 || sorter->live.count == 0) {
    Zones *const whole = sorter->dead.count ? &sorter->dead : &sorter->live;
    whole->count = 0;
    zones_add(whole, zone);
  }
  return true;
}
