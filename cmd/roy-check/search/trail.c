// The runs that show CTL verdicts: shortest paths, and lassos with the shortest stem.
#include "roy-check/search/ctl.h"

#include "graph/components.h"

// The states where a node surely has one truth value, and the ones among them to head for.
typedef struct {
  const Ctl *ctl;
  const uint8_t *values;
  uint8_t value;
  bool *wanted;
} Area;

static bool area_includes(void *context, uint32_t id) {
  const Area *const area = context;
  return area->values[id] == area->value;
}

static uint32_t next_target(void *context, uint32_t id, uint64_t *cursor) {
  const Ctl *const ctl = ((const Area *)context)->ctl;
  const uint64_t at = ctl_first_target(ctl, id) + (*cursor)++;
  return at < ctl->ends.items[id] ? ctl->targets.items[at] : NO_VERTEX;
}

static void want_cycles(void *context, uint32_t *states, uint32_t count) {
  const Area *const area = context;
  bool cyclic = count > 1;
  uint64_t cursor = 0;
  for (uint32_t target;
       !cyclic && (target = next_target(context, states[0], &cursor)) != NO_VERTEX;)
    cyclic = target == states[0];
  for (uint32_t i = 0; cyclic && i < count; i++)
    area->wanted[states[i]] = true;
}

static StateId last_of(const Trail *trail) { return trail->states.items[trail->states.count - 1]; }

static void append_backwards(Trail *trail, const StateId *parents, StateId from, StateId end) {
  const size_t first = trail->states.count;
  do
    PUSH(trail->states, end);
  while ((end = parents[end] - 1) != from);
  for (size_t i = first, j = trail->states.count - 1; i < j; i++, j--) {
    const StateId swapped = trail->states.items[i];
    trail->states.items[i] = trail->states.items[j];
    trail->states.items[j] = swapped;
  }
}

// Appends the shortest way, of one step at least, to a wanted state. False if there is none.
static bool advance(Area *area, Trail *trail) {
  StateId *const parents = allocate(area->ctl->count, sizeof *parents); // plus 1
  StateId *const queue = allocate(area->ctl->count + 1, sizeof *queue);
  StateId found = NO_STATE;
  queue[0] = last_of(trail);
  for (size_t next = 0, queued = 1; next < queued && found == NO_STATE; next++) {
    uint64_t cursor = 0;
    for (StateId id;
         found == NO_STATE && (id = next_target(area, queue[next], &cursor)) != NO_VERTEX;)
      if (area_includes(area, id) && !parents[id]) {
        parents[id] = queue[next] + 1;
        queue[queued++] = id;
        found = area->wanted[id] ? id : NO_STATE;
      }
  }
  if (found != NO_STATE)
    append_backwards(trail, parents, queue[0], found);
  free(parents);
  free(queue);
  return found != NO_STATE;
}

static void reach_fulfilment(const Ctl *ctl, const CtlNode *node, Trail *trail) {
  Area area = {ctl, node->values, CTL_HOLDS, allocate(ctl->count, sizeof(bool))};
  for (StateId id = 0; id < ctl->ends.count; id++)
    area.wanted[id] =
        ctl->nodes.items[node->right].values[id] == CTL_HOLDS && ctl_in_window(ctl, id);
  if (!area.wanted[last_of(trail)])
    advance(&area, trail);
  free(area.wanted);
  ctl_explain(ctl, node->right, true, trail);
}

static bool has_failed(const Ctl *ctl, const CtlNode *node, StateId id) {
  return ctl->nodes.items[node->left].values[id] == 0 || (ctl_flags(ctl, id) & STATE_AFTER_WINDOW);
}

static bool head_for_wanted(Area *area, Trail *trail) {
  return area->wanted[last_of(trail)] || advance(area, trail);
}

// A run that never fulfils the until: one that fails outright if there is any, else an endless one.
static void avoid_fulfilment(const Ctl *ctl, const CtlNode *node, Trail *trail) {
  Area area = {ctl, node->values, 0, allocate(ctl->count, sizeof(bool))};
  for (StateId id = 0; id < ctl->ends.count; id++)
    area.wanted[id] = has_failed(ctl, node, id);
  if (!head_for_wanted(&area, trail)) {
    for (StateId id = 0; id < ctl->ends.count; id++)
      area.wanted[id] = ctl_may_stay(ctl, id);
    graph_components(
        &(ComponentSearch){(uint32_t)ctl->count, &area, next_target, area_includes, want_cycles});
    head_for_wanted(&area, trail);
    trail->loop = trail->states.count - 1;
    memset(area.wanted, 0, ctl->count * sizeof(bool));
    area.wanted[last_of(trail)] = true;
    if (!ctl_may_stay(ctl, last_of(trail)))
      advance(&area, trail);
  }
  free(area.wanted);
}

static void take_step(const Ctl *ctl, const CtlNode *node, Trail *trail) {
  const StateId from = last_of(trail);
  for (uint64_t i = ctl_first_target(ctl, from); i < ctl->ends.items[from]; i++)
    if (ctl->nodes.items[node->left].values[ctl->targets.items[i]] == CTL_HOLDS) {
      PUSH(trail->states, ctl->targets.items[i]);
      break;
    }
  ctl_explain(ctl, node->left, true, trail);
}

static bool explain_operand(const Ctl *ctl, size_t operand, bool truth, Trail *trail) {
  return ctl->nodes.items[operand].values[last_of(trail)] == (truth ? CTL_HOLDS : 0) &&
         ctl_explain(ctl, operand, truth, trail);
}

bool ctl_explain(const Ctl *ctl, size_t index, bool truth, Trail *trail) {
  const CtlNode *const node = &ctl->nodes.items[index];
  if (node->kind == CTL_NOT)
    return ctl_explain(ctl, node->left, !truth, trail);
  if (node->kind == CTL_AND)
    return explain_operand(ctl, node->left, truth, trail) ||
           explain_operand(ctl, node->right, truth, trail);
  if (node->kind == CTL_EX && truth)
    take_step(ctl, node, trail);
  else if (node->kind == CTL_EU && truth)
    reach_fulfilment(ctl, node, trail);
  else if (node->kind == CTL_AU && !truth)
    avoid_fulfilment(ctl, node, trail);
  else
    return false;
  return true;
}
