// The tasks and exclusion groups of one run. A System starts as {0} and owns everything in it.
#ifndef ROY_MCTI_SYSTEM_H
#define ROY_MCTI_SYSTEM_H

#include "core/options.h"
#include "roy-mcti/schedule.h"

typedef struct {
  uint32_t task, transition;
} Owner;

// Numbers of transitions in the system, ascending and so by task.
typedef ARRAY(uint32_t) Group;

typedef struct {
  ARRAY(Task) tasks;
  Schedule *schedules; // by task
  Names transitions;   // of all tasks, in order
  ARRAY(Owner) owners; // by transition
  ARRAY(Group) groups;
} System;

// Both lists are of paths.
bool system_read(System *system, const Texts *tasks, const Texts *groups, Error *error);
bool system_solve(System *system, Error *error);
void system_free(System *system);

Delayed system_dates(const System *system, uint32_t transition);

#endif
