// The dates at which a task can be at each node, and take each transition.
#ifndef ROY_MCTI_SCHEDULE_H
#define ROY_MCTI_SCHEDULE_H

#include "roy-mcti/dates.h"
#include "roy-mcti/skeleton.h"

enum { MAX_STORED_DATES = 1 << 28 };

// Borrows its task, and owns the rest.
typedef struct {
  const Task *task;
  Skeleton skeleton;
  Dates *at_join;
  Dates *of_transition; // only for those on several edges, once they are asked for
} Schedule;

// Fills a zeroed schedule. Call schedule_free whether or not it succeeds.
bool schedule_solve(Schedule *schedule, const Task *task, Error *error);
void schedule_free(Schedule *schedule);

Delayed schedule_at_node(const Schedule *schedule, uint32_t node);
Delayed schedule_of_transition(Schedule *schedule, uint32_t transition);

#endif
