#include "model/network/moves.h"

#include "model/explore/bits.h"
#include "model/state.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_JOINTS = 1000000 };

RoyWork *moves_lend(Moves *moves, size_t part, const RoyWork *work) {
  moves->works[part].random = work->random;
  moves->works[part].source = work->source;
  return &moves->works[part];
}

RoyStatus moves_check(Moves *moves, size_t part, RoyStatus status, RoyWork *work) {
  work->likelihood *= moves->works[part].likelihood;
  moves->works[part].likelihood = 1;
  if (status != ROY_FAULT)
    return status;
  return WORK_FAIL(work, "%s: %.480s", moves->network->parts[part].name.text,
                   moves->works[part].message);
}

// ---- Listing

static bool storage_equal(const RoyStorage *a, const RoyStorage *b) {
  return span_equal((Span){a->bytes, a->length}, (Span){b->bytes, b->length});
}

// Clocks apart.
static bool are_alike(const RoyState *a, const RoyState *b, Declarations first, Declarations end) {
  if (memcmp(a->values + first.variables, b->values + first.variables,
             (end.variables - first.variables) * sizeof(int64_t)) != 0)
    return false;
  for (size_t i = first.storages; i < end.storages; i++)
    if (!storage_equal(&a->storages[i], &b->storages[i]))
      return false;
  return true;
}

static bool agree_on(const uint32_t *variables, size_t count, const RoyState *a,
                     const RoyState *b) {
  for (size_t i = 0; i < count; i++)
    if (a->values[variables[i]] != b->values[variables[i]])
      return false;
  return true;
}

static void add_move(Moves *moves, RoyAction action, double weight, const Branch *branches) {
  const Model *const model = &moves->network->parts[moves->part].model;
  PUSH(moves->moves, (Move){moves->part, model_label(model, action), action, weight, branches, 0});
}

static void take_action(RoySink *sink, RoyAction action) {
  add_move((Moves *)sink, action, 1, NULL);
}

static void take_branch(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                        double weight) {
  Moves *const moves = (Moves *)sink;
  const Context *const context = moves->network->context;
  Branches *const own = &moves->branches[moves->part];
  RESERVE(own->branches, own->branches.count + 1);
  Branch *const branch = &own->branches.items[own->branches.count++];
  if (own->branches.count > own->state_count) {
    branch->state = state_new(context);
    own->state_count++;
  }
  state_copy(context, &branch->state, next);
  *branch = (Branch){branch->state, action, choice, weight};
}

// A network with rates may also have actions without.
static bool has_rate(const Model *model, RoyAction action) {
  return model->table.characteristics & ROY_RATES &&
         (model->disturb != network_disturb || code_has_rate(action));
}

// A chain has one choice, in which only the branches of one action belong together. Each rate is a
// move of its own, so that one which another part rules out drops out of a race.
static bool belong_together(const Model *model, const Branch *earlier, const Branch *later) {
  return earlier->choice == later->choice &&
         (model->table.characteristics & ROY_DECISIONS ||
          (earlier->action == later->action && !has_rate(model, later->action)));
}

static void group_branches(Moves *moves, const Model *model) {
  const Branches *const own = &moves->branches[moves->part];
  for (size_t i = 0; i < own->branches.count; i++) {
    const Branch *const branch = &own->branches.items[i];
    if (i == 0 || !belong_together(model, branch - 1, branch))
      add_move(moves, branch->action, 0, branch);
    moves->moves.items[moves->moves.count - 1].weight += branch->weight;
    moves->moves.items[moves->moves.count - 1].branch_count++;
  }
}

// `earlier` is NULL, or the state that was listed last, with the same shared variables.
static RoyStatus list_part(Moves *moves, uint32_t index, const RoyState *earlier) {
  const Part *const part = &moves->network->parts[index];
  const RoySemantics *const table = &part->model.table;
  moves->part = index;
  if (part->absorbed || part->self_timed)
    return ROY_OK;
  if (!table->successors)
    return table->actions(&moves->works[index], &moves->state, &moves->sink);
  RoyStatus status = ROY_OK;
  if (!earlier || !are_alike(earlier, &moves->state, part->first, part->end)) {
    moves->branches[index].branches.count = 0;
    status = table->successors(&moves->works[index], &moves->state, &moves->sink);
  }
  group_branches(moves, &part->model);
  return status;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return (hash ^ hash >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
}

static void add_joint(Moves *moves, uint32_t label, const size_t *members, size_t count) {
  Joint joint = {.weight = 1, .first = moves->members.count, .end = moves->members.count + count};
  uint64_t hash = 0;
  bool rated = false;
  for (size_t i = 0; i < count; i++) {
    const Move *const move = &moves->moves.items[members[i]];
    PUSH(moves->members, members[i]);
    joint.weight *= move->weight;
    hash = mix(mix(hash, move->part + 1), move->action);
    rated |= has_rate(&moves->network->parts[move->part].model, move->action);
  }
  joint.code = rated ? code_with_rate(code_of_joint(label, hash)) : code_of_joint(label, hash);
  PUSH(moves->joints, joint);
}

static bool takes_part(const Participant *participant, uint32_t label) {
  for (size_t i = 0; i <= participant->whole_count; i++)
    if (participant_label(participant, i) == label)
      return true;
  return false;
}

static void combine(Moves *moves, const Synchronisation *synchronisation, size_t depth) {
  if (depth == synchronisation->participants.count) {
    add_joint(moves, synchronisation->label, moves->picks, depth);
    return;
  }
  const Participant participant = synchronisation->participants.items[depth];
  const size_t before = moves->joints.count;
  for (size_t i = moves->first_moves[participant.part];
       i < moves->first_moves[participant.part + 1] && moves->joints.count <= MOST_JOINTS; i++) {
    if (!takes_part(&participant, moves->moves.items[i].label))
      continue;
    moves->picks[depth] = i;
    combine(moves, synchronisation, depth + 1);
    if (moves->joints.count == before) // a later participant cannot move
      return;
  }
}

// Codes are hashes, so in one state they are made distinct. 0 is never one.
static void separate_codes(Moves *moves) {
  const size_t mask = (size_t)bits_mask(bits_for(2 * moves->joints.count));
  RESERVE(moves->codes, mask + 1);
  RoyAction *const set = moves->codes.items;
  memset(set, 0, (mask + 1) * sizeof *set);
  for (Joint *joint = moves->joints.items; joint < moves->joints.items + moves->joints.count;
       joint++) {
    size_t at = joint->code & mask;
    while (set[at] || joint->code == 0) {
      const bool taken = set[at] == joint->code || joint->code == 0;
      const uint64_t salt = (uint64_t)(joint - moves->joints.items) + 1;
      joint->code ^= taken ? code_of_joint(ROY_NONE, mix(joint->code, salt)) | 1 : 0;
      at = (taken ? joint->code : at + 1) & mask;
    }
    set[at] = joint->code;
  }
}

static bool is_listed(const Moves *moves, const RoyState *state) {
  return moves->listed && are_alike(state, &moves->state, (Declarations){0},
                                    declarations_of(moves->network->context));
}

// Returns what list_part needs.
static const RoyState *begin_listing(Moves *moves, const RoyState *state) {
  const Context *const context = moves->network->context;
  const RoyState earlier = moves->state;
  const bool alike =
      moves->listed && agree_on(context->shared.items, context->shared.count, &earlier, state);
  moves->state = moves->trial;
  moves->trial = earlier;
  state_copy(context, &moves->state, state);
  state_hide_clocks(context, &moves->state);
  moves->listed = false;
  moves->moves.count = moves->joints.count = moves->members.count = 0;
  return alike ? &moves->trial : NULL;
}

RoyStatus moves_list(Moves *moves, const RoyState *state, RoyWork *work) {
  const Network *const network = moves->network;
  if (state == moves->pinned || is_listed(moves, state))
    return ROY_OK;
  const RoyState *const earlier = begin_listing(moves, state);
  RESERVE(moves->joints, 1);
  for (uint32_t i = 0; i < network->part_count; i++) {
    if (moves_check(moves, i, list_part(moves, i, earlier), work) == ROY_FAULT)
      return ROY_FAULT;
    moves->first_moves[i + 1] = moves->moves.count;
  }
  for (size_t i = 0; i < moves->moves.count; i++) {
    const uint32_t label = moves->moves.items[i].label;
    if (label == ROY_NONE || !network->bound[label])
      add_joint(moves, label, &i, 1);
  }
  for (size_t i = 0; i < network->synchronisations.count; i++)
    if (network->synchronisations.items[i].participants.count)
      combine(moves, &network->synchronisations.items[i], 0);
  if (moves->joints.count > MOST_JOINTS)
    return WORK_FAIL(work, "a state of the network has more than %d actions", MOST_JOINTS);
  separate_codes(moves);
  moves->listed = true;
  return ROY_OK;
}

// Actions are mostly asked for in the order of the list.
const Joint *moves_find(Moves *moves, const RoyState *state, RoyAction code, RoyWork *work) {
  if (moves_list(moves, state, work) == ROY_FAULT)
    return NULL;
  for (size_t tried = 0; tried < moves->joints.count; tried++, moves->cursor++) {
    moves->cursor = moves->cursor < moves->joints.count ? moves->cursor : 0;
    if (moves->joints.items[moves->cursor].code == code)
      return &moves->joints.items[moves->cursor];
  }
  work_set_message(work, "a part of the network gave different actions for the same state");
  return NULL;
}

// ---- Steps

static bool merge_variable(const Moves *moves, size_t variable, const RoyState *result,
                           RoyState *state, RoyWork *work) {
  const int64_t before = moves->state.values[variable];
  if (result->values[variable] == before)
    return true;
  const bool untouched = state->values[variable] == before;
  state->values[variable] = result->values[variable];
  if (!untouched)
    work_set_message(work, "two instances change the shared variable \"%s\" in one step",
                     moves->network->context->variables.items[variable].name.text);
  return untouched;
}

// Each part starts from the listed state. What it changed there, between `first` and `end` or in a
// shared variable, is carried over.
static RoyStatus merge(const Moves *moves, const RoyState *result, Declarations first,
                       Declarations end, RoyState *state, RoyWork *work) {
  const Context *const context = moves->network->context;
  for (size_t i = 0; i < context->shared.count && context->shared.items[i] < first.variables; i++)
    if (!merge_variable(moves, context->shared.items[i], result, state, work))
      return ROY_FAULT;
  for (size_t i = first.variables; i < end.variables; i++)
    if (!merge_variable(moves, i, result, state, work))
      return ROY_FAULT;
  for (size_t i = first.clocks; i < end.clocks; i++)
    state->clocks[i] = isnan(result->clocks[i]) ? state->clocks[i] : result->clocks[i];
  for (size_t i = first.storages; i < end.storages; i++)
    if (!storage_equal(&result->storages[i], &moves->state.storages[i]))
      storage_copy(&state->storages[i], &result->storages[i]);
  return ROY_OK;
}

RoyStatus moves_take(Moves *moves, size_t part, RoyAction action, RoyState *state, RoyWork *work) {
  const RoySemantics *const table = &moves->network->parts[part].model.table;
  return moves_check(moves, part, table->next(moves_lend(moves, part, work), state, action), work);
}

RoyStatus moves_apply(Moves *moves, const Joint *joint, RoyState *state, RoyWork *work) {
  RoyStatus status = ROY_OK;
  for (size_t i = joint->first; status == ROY_OK && i < joint->end; i++) {
    const Move *const move = moves_member(moves, i);
    const Part *const part = &moves->network->parts[move->part];
    if (move->branches) {
      status = merge(moves, &move->branches[moves->picks[i - joint->first]].state, part->first,
                     part->end, state, work);
    } else if (i == joint->first) {
      status = moves_take(moves, move->part, move->action, state, work);
    } else {
      state_copy(moves->network->context, &moves->trial, &moves->state);
      status = moves_take(moves, move->part, move->action, &moves->trial, work);
      if (status == ROY_OK)
        status = merge(moves, &moves->trial, (Declarations){0},
                       declarations_of(moves->network->context), state, work);
    }
  }
  return status == ROY_OK ? moves_settle(moves, state, work) : status;
}

bool moves_share_alike(const Moves *moves, const RoyState *state) {
  return agree_on(moves->network->shared.items, moves->network->shared.count, state, &moves->state);
}

RoyStatus moves_invariant(Moves *moves, const RoyState *state, RoySink *sink, bool *urgent,
                          RoyWork *work) {
  RoyStatus status = ROY_OK;
  for (size_t i = 0; status == ROY_OK && i < moves->network->part_count; i++) {
    const Part *const part = &moves->network->parts[i];
    bool own = false;
    if (part->model.table.invariant && !part->absorbed)
      status = moves_check(moves, i,
                           part->model.table.invariant(&moves->works[i], state, sink, &own), work);
    *urgent |= own;
  }
  return status;
}

RoyStatus moves_check_shared(Moves *moves, const RoyState *state, RoyWork *work) {
  const Network *const network = moves->network;
  for (size_t i = 0; i < network->shared.count; i++) {
    const Variable *const variable = &network->context->variables.items[network->shared.items[i]];
    const int64_t value = state->values[network->shared.items[i]];
    if (value < variable->low || value > variable->high)
      return WORK_FAIL(work,
                       "the shared variable \"%s\" would be %" PRId64
                       ", but its instances allow only %" PRId64 "..%" PRId64,
                       variable->name.text, value, variable->low, variable->high);
  }
  bool urgent = false;
  return moves_invariant(moves, state, gather_clear(&moves->ignored), &urgent, work);
}

RoyStatus moves_settle(Moves *moves, RoyState *state, RoyWork *work) {
  if (moves_share_alike(moves, state))
    return ROY_OK;
  network_disturb(&moves->network->whole, &moves->state, state);
  return moves_check_shared(moves, state, work);
}

void moves_init(Moves *moves, const Network *network) {
  *moves = (Moves){.sink = {.action = take_action, .branch = take_branch},
                   .network = network,
                   .works = allocate(network->part_count, sizeof(RoyWork)),
                   .state = state_new(network->context),
                   .first_moves = allocate(network->part_count + 1, sizeof(size_t)),
                   .branches = allocate(network->part_count, sizeof(Branches)),
                   .picks = allocate(network->part_count, sizeof(size_t)),
                   .trial = state_new(network->context),
                   .ignored = gather_new()};
  for (size_t i = 0; i < network->part_count; i++) {
    moves->works[i] = work_new(&network->parts[i].model);
    moves->works[i].likelihood = 1;
  }
}

void moves_free(Moves *moves) {
  const Network *const network = moves->network;
  for (size_t i = 0; i < network->part_count; i++) {
    work_free(&network->parts[i].model, &moves->works[i]);
    for (size_t j = 0; j < moves->branches[i].state_count; j++)
      state_free(network->context, &moves->branches[i].branches.items[j].state);
    free(moves->branches[i].branches.items);
  }
  state_free(network->context, &moves->state);
  state_free(network->context, &moves->trial);
  gather_free(&moves->ignored);
  free(moves->works);
  free(moves->moves.items);
  free(moves->first_moves);
  free(moves->branches);
  free(moves->joints.items);
  free(moves->members.items);
  free(moves->codes.items);
  free(moves->picks);
}
