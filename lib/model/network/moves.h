// What the parts of a network can do in one state, alone and together.
#ifndef ROY_MODEL_NETWORK_MOVES_H
#define ROY_MODEL_NETWORK_MOVES_H

#include "model/network/code.h"
#include "model/network/network.h"

// Only the part's own share of the state is up to date, and the shared variables.
typedef struct {
  RoyState state;
  RoyAction action;
  uint32_t choice;
  double weight;
} Branch;

// Of one part. States stay allocated beyond the count.
typedef struct {
  ARRAY(Branch) branches;
  size_t state_count;
} Branches;

// An action of one part, with its branches if the part lists any.
typedef struct {
  uint32_t part, label;
  RoyAction action;
  double weight; // of its branches together; else 1
  const Branch *branches;
  size_t branch_count;
} Move;

// An action of the network. Its code is the same in every state where its moves' actions are.
typedef struct {
  RoyAction code;
  double weight;     // the product of its moves'
  size_t first, end; // in `members`
} Joint;

// One for each thread; it must not move.
typedef struct {
  RoySink sink; // first, so that a part's list finds the rest
  const Network *network;
  RoyWork *works; // of each part
  RoyState state; // that the lists are for; its clocks are NaN
  bool listed;
  const RoyState *pinned; // known to be the listed one, which saves comparing it for each action
  uint32_t part;          // that is listing
  ARRAY(Move) moves;
  size_t *first_moves; // of each part, and the end
  Branches *branches;  // of each part; they stand until what the part can read changes
  ARRAY(Joint) joints;
  ARRAY(size_t) members;  // moves
  ARRAY(RoyAction) codes; // a hash set
  size_t cursor;
  size_t *picks; // a move or a branch, for each member of one joint
  RoyState trial;
  Gather ignored;
} Moves;

void moves_init(Moves *moves, const Network *network);
void moves_free(Moves *moves);

// A part's work, with the random bits of the network's.
RoyWork *moves_lend(Moves *moves, size_t part, const RoyWork *work);

// Passes on a part's fault, and the likelihood of what it drew.
RoyStatus moves_check(Moves *moves, size_t part, RoyStatus status, RoyWork *work);

// Does nothing if the lists are for this state already.
RoyStatus moves_list(Moves *moves, const RoyState *state, RoyWork *work);

// Lists, and then finds an action. NULL after a fault.
const Joint *moves_find(Moves *moves, const RoyState *state, RoyAction code, RoyWork *work);

static inline const Move *moves_member(const Moves *moves, size_t member) {
  return &moves->moves.items[moves->members.items[member]];
}

// One part's `next`.
RoyStatus moves_take(Moves *moves, size_t part, RoyAction action, RoyState *state, RoyWork *work);

// Takes the branches in `picks`, in place. `state` must be the listed one, but for its clocks.
RoyStatus moves_apply(Moves *moves, const Joint *joint, RoyState *state, RoyWork *work);

// After any step from the listed state: what the change of shared variables means to the parts.
RoyStatus moves_settle(Moves *moves, RoyState *state, RoyWork *work);

// False if a shared variable differs from the listed state's.
bool moves_share_alike(const Moves *moves, const RoyState *state);

// The invariants of all parts.
RoyStatus moves_invariant(Moves *moves, const RoyState *state, RoySink *sink, bool *urgent,
                          RoyWork *work);

// A shared variable out of range is a fault, and one that breaks a part's invariant blocks.
RoyStatus moves_check_shared(Moves *moves, const RoyState *state, RoyWork *work);

#endif
