// The branches of a network's actions: all of them with their weights, or one at random.
#include "model/network/semantics.h"

#include "model/state.h"

// ---- All branches

typedef struct {
  RoyWork *work;
  const RoyState *state;
  RoySink *sink; // NULL to add up the weights of the branches that are possible
  uint32_t choice;
  double total;
} Branching;

static RoyStatus list_branches(Branching *branching, const Joint *joint, size_t member,
                               double weight) {
  NetworkScratch *const scratch = branching->work->scratch;
  Moves *const moves = &scratch->moves;
  if (member == joint->end) {
    state_copy(moves->network->context, &scratch->next, branching->state);
    const RoyStatus status = moves_apply(moves, joint, &scratch->next, branching->work);
    if (status == ROY_OK && branching->sink)
      branching->sink->branch(branching->sink, &scratch->next, joint->code, branching->choice,
                              weight / branching->total);
    else if (status == ROY_OK)
      branching->total += weight;
    return status;
  }
  const Move *const move = moves_member(moves, member);
  if (!move->branches)
    return list_branches(branching, joint, member + 1, weight);
  for (size_t i = 0; i < move->branch_count; i++) {
    moves->picks[member - joint->first] = i;
    if (list_branches(branching, joint, member + 1, weight * move->branches[i].weight) == ROY_FAULT)
      return ROY_FAULT;
  }
  return ROY_OK;
}

static bool is_of_chain(const Moves *moves, const Joint *joint) {
  const Model *const part = &moves->network->parts[moves_member(moves, joint->first)->part].model;
  return joint->end - joint->first == 1 &&
         (part->table.characteristics & (ROY_STOCHASTIC | ROY_DECISIONS)) == ROY_STOCHASTIC;
}

// Among decisions, what a chain does by itself is one choice.
static size_t end_of_choice(const Moves *moves, size_t first) {
  const Joint *const joints = moves->joints.items;
  if (!(moves->network->whole.table.characteristics & ROY_DECISIONS))
    return moves->joints.count;
  size_t end = first + 1;
  while (end < moves->joints.count && is_of_chain(moves, &joints[first]) &&
         is_of_chain(moves, &joints[end]) &&
         moves_member(moves, joints[end].first)->part ==
             moves_member(moves, joints[first].first)->part)
    end++;
  return end;
}

static RoyStatus list_choice(Branching *branching, size_t first, size_t end) {
  const Moves *const moves = moves_of(branching->work);
  for (size_t i = first; i < end; i++)
    if (list_branches(branching, &moves->joints.items[i], moves->joints.items[i].first, 1) ==
        ROY_FAULT)
      return ROY_FAULT;
  return ROY_OK;
}

// Probabilities are scaled to sum to 1 over what is possible, which takes a pass of its own.
RoyStatus network_successors(RoyWork *work, const RoyState *state, RoySink *sink) {
  Moves *const moves = moves_of(work);
  const unsigned kind = moves->network->whole.table.characteristics;
  const bool scales = !(kind & (ROY_RATES | ROY_TIMED));
  RoyStatus status = moves_list(moves, state, work);
  Branching branching = {work, state};
  for (size_t first = 0, end; status == ROY_OK && first < moves->joints.count; first = end) {
    end = end_of_choice(moves, first);
    branching.sink = NULL;
    branching.total = !scales;
    if (scales && list_choice(&branching, first, end) == ROY_FAULT)
      return ROY_FAULT;
    branching.sink = sink;
    status = list_choice(&branching, first, end);
    branching.choice += branching.total > 0;
  }
  return status;
}

// ---- One branch

static RoyStatus check_invariants(RoyWork *work, const RoyState *state) {
  Moves *const moves = moves_of(work);
  Delays allowed;
  if (delays_allowed(&moves->network->whole, work, state, &moves->ignored, &allowed) == ROY_FAULT)
    return ROY_FAULT;
  return allowed.from > 0 ? ROY_BLOCKED : ROY_OK;
}

typedef struct {
  RoySink sink; // first, so that a branch finds the rest
  RoyWork *work;
  size_t members;
  double total, kept;
  bool failed;
} Picker;

static void consider_branch(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                            double weight) {
  Picker *const picker = (Picker *)sink;
  NetworkScratch *const scratch = picker->work->scratch;
  (void)action, (void)choice;
  const RoyStatus status = check_invariants(picker->work, next);
  picker->failed |= status == ROY_FAULT;
  if (status != ROY_OK)
    return;
  picker->total += weight;
  if (roy_random_unit(picker->work) * picker->total >= weight)
    return;
  picker->kept = weight;
  memcpy(scratch->kept_picks, scratch->moves.picks, picker->members * sizeof *scratch->kept_picks);
}

static size_t draw_branch(const Move *move, RoyWork *work) {
  size_t branch = 0;
  if (move->branch_count < 2)
    return branch;
  double rest = roy_random_unit(work) * move->weight;
  while (branch + 1 < move->branch_count && (rest -= move->branches[branch].weight) > 0)
    branch++;
  work->likelihood *= move->branches[branch].weight / move->weight;
  return branch;
}

// Replaces `picks` with one of the branches that the invariants allow, if there is any.
static RoyStatus pick_allowed(RoyWork *work, const RoyState *state, const Joint *joint) {
  NetworkScratch *const scratch = work->scratch;
  Picker picker = {{.branch = consider_branch}, work, joint->end - joint->first};
  Branching branching = {work, state, &picker.sink, .total = 1};
  if (list_branches(&branching, joint, joint->first, 1) == ROY_FAULT || picker.failed)
    return ROY_FAULT;
  if (!(picker.kept > 0))
    return ROY_BLOCKED;
  work->likelihood *= picker.kept / picker.total;
  memcpy(scratch->moves.picks, scratch->kept_picks, picker.members * sizeof *scratch->kept_picks);
  return ROY_OK;
}

// Listing all branches is exponential in the parts, so it waits until one that was drawn fails.
static RoyStatus pick_branches(RoyWork *work, const RoyState *state, const Joint *joint) {
  NetworkScratch *const scratch = work->scratch;
  Moves *const moves = &scratch->moves;
  const double likelihood = work->likelihood;
  bool several = false;
  for (size_t i = joint->first; i < joint->end; i++) {
    moves->picks[i - joint->first] = draw_branch(moves_member(moves, i), work);
    several |= moves_member(moves, i)->branch_count > 1;
  }
  if (!several)
    return ROY_OK;
  state_copy(moves->network->context, &scratch->next, state);
  RoyStatus status = moves_apply(moves, joint, &scratch->next, work);
  status = status == ROY_OK ? check_invariants(work, &scratch->next) : status;
  if (status != ROY_BLOCKED)
    return status;
  work->likelihood = likelihood;
  return pick_allowed(work, state, joint);
}

RoyStatus network_next(RoyWork *work, RoyState *state, RoyAction action) {
  NetworkScratch *const scratch = work->scratch;
  Moves *const moves = &scratch->moves;
  if (code_is_self_timed(action))
    return network_take_pending(work, state, code_part(action));
  const Joint *const joint = moves_find(moves, state, action, work);
  if (!joint || pick_branches(work, scratch->racing ? scratch->racing : state, joint) == ROY_FAULT)
    return ROY_FAULT;
  return moves_apply(moves, joint, state, work);
}
