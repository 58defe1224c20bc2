#include "model/network/semantics.h"

#include "model/state.h"

// ---- Initial states

static uint64_t initial_count(const void *model) { return ((const Network *)model)->initial_count; }

// Moves the part's initial values of shared variables aside, so that the next part finds zeros.
static RoyStatus collect_shared(const Network *network, RoyState *state, int64_t *collected,
                                RoyWork *work) {
  for (size_t i = 0; i < network->shared.count; i++) {
    const uint32_t variable = network->shared.items[i];
    const int64_t value = state->values[variable];
    if (value && collected[variable] && value != collected[variable])
      return WORK_FAIL(work, "instances give the shared variable \"%s\" different initial values",
                       network->context->variables.items[variable].name.text);
    collected[variable] = value ? value : collected[variable];
    state->values[variable] = 0;
  }
  return ROY_OK;
}

static RoyStatus initial(RoyWork *work, uint64_t index, RoyState *state) {
  const Network *const network = work->model;
  NetworkScratch *const scratch = work->scratch;
  Moves *const moves = &scratch->moves;
  network_restart(scratch);
  state_clear(network->context, &scratch->next);
  RoyStatus status = ROY_OK;
  for (size_t i = 0; status == ROY_OK && i < network->part_count; i++) {
    const Model *const part = &network->parts[i].model;
    const uint64_t count = model_initial_count(part);
    if (network->parts[i].absorbed)
      continue;
    status = moves_check(
        moves, i, part->table.initial(moves_lend(moves, i, work), index % count, state), work);
    status = status == ROY_OK ? collect_shared(network, state, scratch->next.values, work) : status;
    index /= count;
  }
  for (size_t i = 0; i < network->shared.count; i++)
    state->values[network->shared.items[i]] = scratch->next.values[network->shared.items[i]];
  return status == ROY_OK ? moves_check_shared(moves, state, work) : status;
}

// ---- Actions

static RoyStatus actions(RoyWork *work, const RoyState *state, RoySink *sink) {
  Moves *const moves = moves_of(work);
  if (moves_list(moves, state, work) == ROY_FAULT)
    return ROY_FAULT;
  for (size_t i = 0; i < moves->joints.count; i++)
    sink->action(sink, moves->joints.items[i].code);
  return ROY_OK;
}

static uint32_t label(const void *model, RoyAction action) {
  (void)model;
  return code_label(action);
}

// ---- Rewards and players

// A part's own action within the network's; ROY_BLOCKED if it has none.
static RoyStatus find_share(RoyWork *work, const RoyState *state, RoyAction action, size_t part,
                            RoyAction *own) {
  if (code_is_self_timed(action)) {
    *own = code_action(action);
    if (code_part(action) != part)
      return ROY_BLOCKED;
    return *own < CODE_LARGE_ACTION
               ? ROY_OK
               : WORK_FAIL(work, "in a network, drawn actions earn rewards only below 2^%d - 1",
                           CODE_ACTION_BITS);
  }
  Moves *const moves = moves_of(work);
  const Joint *const joint = moves_find(moves, state, action, work);
  if (!joint)
    return ROY_FAULT;
  for (size_t i = joint->first; i < joint->end; i++) {
    *own = moves_member(moves, i)->action;
    if (moves_member(moves, i)->part == part)
      return ROY_OK;
  }
  return ROY_BLOCKED;
}

static RoyStatus reward(RoyWork *work, const RoyState *state, uint32_t structure,
                        const RoyAction *action, double *value) {
  const Network *const network = work->model;
  Moves *const moves = moves_of(work);
  size_t index = 0;
  while (index + 1 < network->part_count && structure >= network->parts[index].end.rewards)
    index++;
  const RoySemantics *const table = &network->parts[index].model.table;
  RoyAction own = 0;
  *value = 0;
  const RoyStatus found = action ? find_share(work, state, *action, index, &own) : ROY_OK;
  if (found != ROY_OK || !table->reward)
    return found == ROY_FAULT ? ROY_FAULT : ROY_OK;
  return moves_check(
      moves, index,
      table->reward(&moves->works[index], state, structure, action ? &own : NULL, value), work);
}

static RoyStatus owner(RoyWork *work, const RoyState *state, uint32_t *player) {
  const Network *const network = work->model;
  Moves *const moves = moves_of(work);
  const size_t index = (size_t)(network->game - network->parts);
  return moves_check(moves, index,
                     network->game->model.table.owner(&moves->works[index], state, player), work);
}

// ---- Clocks

static RoyStatus invariant(RoyWork *work, const RoyState *state, RoySink *sink, bool *urgent) {
  return moves_invariant(moves_of(work), state, sink, urgent, work);
}

static RoyStatus guard(RoyWork *work, const RoyState *state, RoyAction action, RoySink *sink) {
  Moves *const moves = moves_of(work);
  const Joint *const joint = moves_find(moves, state, action, work);
  RoyStatus status = joint ? ROY_OK : ROY_FAULT;
  for (size_t i = joint ? joint->first : 0; status == ROY_OK && i < joint->end; i++) {
    const Move *const move = moves_member(moves, i);
    const RoySemantics *const table = &moves->network->parts[move->part].model.table;
    if (table->guard)
      status =
          moves_check(moves, move->part,
                      table->guard(&moves->works[move->part], state, move->action, sink), work);
  }
  return status;
}

static RoyStatus urgency(RoyWork *work, const RoyState *state, RoyAction action, bool *urgent) {
  Moves *const moves = moves_of(work);
  const Joint *const joint = moves_find(moves, state, action, work);
  RoyStatus status = joint ? ROY_OK : ROY_FAULT;
  for (size_t i = joint ? joint->first : 0; status == ROY_OK && !*urgent && i < joint->end; i++) {
    const Move *const move = moves_member(moves, i);
    const RoySemantics *const table = &moves->network->parts[move->part].model.table;
    if (table->urgency)
      status =
          moves_check(moves, move->part,
                      table->urgency(&moves->works[move->part], state, move->action, urgent), work);
  }
  return status;
}

static void clock_bounds(const void *model, const RoyState *state, RoySink *sink) {
  const Network *const network = model;
  for (size_t i = 0; i < network->part_count; i++) {
    const Model *const part = &network->parts[i].model;
    if (part->table.clock_bounds && !network->parts[i].absorbed)
      part->table.clock_bounds(part->self, state, sink);
  }
}

// ---- Memory

static void *scratch_new(const void *model) {
  const Network *const network = model;
  NetworkScratch *const scratch = allocate(1, sizeof *scratch);
  moves_init(&scratch->moves, network);
  scratch->next = state_new(network->context);
  scratch->pending = allocate(network->part_count, sizeof *scratch->pending);
  scratch->kept_picks = allocate(network->part_count, sizeof *scratch->kept_picks);
  network_restart(scratch);
  return scratch;
}

static void scratch_free(void *pointer) {
  NetworkScratch *const scratch = pointer;
  const Context *const context = scratch->moves.network->context;
  moves_free(&scratch->moves);
  state_free(context, &scratch->next);
  race_free(&scratch->race, context);
  free(scratch->pending);
  free(scratch->kept_picks);
  free(scratch);
}

static void release(void *model) {
  network_free(model);
  free(model);
}

const RoySemantics network_semantics = {.size = sizeof(RoySemantics),
                                        .version = ROY_MODEL_VERSION,
                                        .name = "network",
                                        .release = release,
                                        .initial = initial,
                                        .actions = actions,
                                        .next = network_next,
                                        .initial_count = initial_count,
                                        .label = label,
                                        .scratch_new = scratch_new,
                                        .scratch_free = scratch_free,
                                        .delay = network_delay,
                                        .invariant = invariant,
                                        .guard = guard,
                                        .clock_bounds = clock_bounds,
                                        .successors = network_successors,
                                        .reward = reward,
                                        .owner = owner,
                                        .draw = network_draw,
                                        .urgency = urgency};
