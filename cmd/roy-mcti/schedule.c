#include "roy-mcti/schedule.h"

#include "graph/components.h"
#include "roy-mcti/loops.h"
#include "roy-mcti/simplify.h"

// The skeleton's components, each before those that lead to it.
typedef struct {
  const Skeleton *skeleton;
  uint32_t *component_of, *place_of;
  ARRAY(uint32_t) members;
  ARRAY(Component) components;
} Partition;

static uint32_t next_join(void *context, uint32_t join, uint64_t *cursor) {
  const Skeleton *const skeleton = ((const Partition *)context)->skeleton;
  const size_t arc = skeleton->first_arc[join] + (*cursor)++;
  return arc < skeleton->first_arc[join + 1] ? skeleton->arcs.items[arc].join : NO_VERTEX;
}

static void keep_component(void *context, uint32_t *joins, uint32_t count) {
  Partition *const partition = context;
  uint32_t *const members = &partition->members.items[partition->members.count];
  for (uint32_t place = 0; place < count; place++) {
    partition->component_of[joins[place]] = (uint32_t)partition->components.count;
    partition->place_of[joins[place]] = place;
    members[place] = joins[place];
  }
  partition->members.count += count;
  PUSH(partition->components, (Component){partition->skeleton, partition->component_of,
                                          partition->place_of, members, count});
}

static bool has_loop(const Component *component) {
  EACH_ARC(arc, component->skeleton, component->members[0])
    if (component->component_of[arc->join] == component->component_of[component->members[0]])
      return true;
  return false;
}

// Completes a component's dates, and passes them on to the joins that it leads to.
static bool solve_component(const Component *component, Dates *dates, size_t *stored) {
  if (!has_loop(component))
    dates_simplify(&dates[component->members[0]], 0);
  else if (!loops_solve(component, dates, MAX_STORED_DATES - *stored))
    return false;
  for (uint32_t place = 0; place < component->count; place++) {
    const uint32_t join = component->members[place];
    *stored += dates_size(&dates[join]);
    if (*stored > MAX_STORED_DATES)
      return false;
    EACH_ARC(arc, component->skeleton, join)
      if (component->component_of[arc->join] != component->component_of[join])
        dates_add(&dates[arc->join], (Delayed){&dates[join], arc->ticks});
  }
  return true;
}

bool schedule_solve(Schedule *schedule, const Task *task, Error *error) {
  *schedule = (Schedule){task, skeleton_of(task)};
  const uint32_t joins = schedule->skeleton.join_count;
  schedule->at_join = allocate(joins, sizeof(Dates));
  schedule->of_transition = allocate(task->transitions.count, sizeof(Dates));
  PUSH(schedule->at_join[0].singles, 0);

  Partition partition = {&schedule->skeleton, allocate(joins, sizeof(uint32_t)),
                         allocate(joins, sizeof(uint32_t))};
  RESERVE(partition.members, joins);
  graph_components(&(ComponentSearch){joins, &partition, next_join, NULL, keep_component});
  size_t stored = 0;
  bool fits = true;
  for (size_t i = partition.components.count; fits && i--;)
    fits = solve_component(&partition.components.items[i], schedule->at_join, &stored);
  free(partition.component_of);
  free(partition.place_of);
  free(partition.members.items);
  free(partition.components.items);
  return fits || FAIL(error, "%s: too large: its %u joins need more than %d stored dates",
                      task->document.name, joins, MAX_STORED_DATES);
}

void schedule_free(Schedule *schedule) {
  for (uint32_t join = 0; join < schedule->skeleton.join_count; join++)
    dates_free(&schedule->at_join[join]);
  for (size_t i = 0; schedule->task && i < schedule->task->transitions.count; i++)
    dates_free(&schedule->of_transition[i]);
  free(schedule->at_join);
  free(schedule->of_transition);
  skeleton_free(&schedule->skeleton);
}

Delayed schedule_at_node(const Schedule *schedule, uint32_t node) {
  static const Dates none = {0};
  const Reach anchor = schedule->skeleton.anchors[node];
  return (Delayed){anchor.join == UNREACHABLE ? &none : &schedule->at_join[anchor.join],
                   anchor.ticks};
}

Delayed schedule_of_transition(Schedule *schedule, uint32_t transition) {
  const EdgeIndex naming = schedule->task->naming;
  if (naming.starts[transition] + 1 == naming.starts[transition + 1])
    return schedule_at_node(schedule, naming.starts[transition]->from);
  Dates *const dates = &schedule->of_transition[transition];
  if (dates_size(dates) == 0) {
    EACH_EDGE(edge, naming, transition)
      dates_add(dates, schedule_at_node(schedule, edge->from));
    dates_simplify(dates, 0);
  }
  return (Delayed){dates, 0};
}
