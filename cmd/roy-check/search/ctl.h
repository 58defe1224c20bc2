// CTL on a graph that may be only partly explored. Each formula is, in each state, surely true,
// surely false or unknown, so a verdict on a part holds for the whole. Starts as {0}; owns its
// arrays.
#ifndef ROY_CHECK_SEARCH_CTL_H
#define ROY_CHECK_SEARCH_CTL_H

#include "logic/term.h"
#include "model/explore/explorer.h"
#include "model/query.h"

typedef enum {
  CTL_TRUE,
  CTL_UNWATCHED,
  CTL_ATOM,
  CTL_NOT,
  CTL_AND,
  CTL_IFF,
  CTL_EX,
  CTL_EU,
  CTL_AU
} CtlKind;

// A value's bits; false is neither.
enum { CTL_SURELY = 1, CTL_POSSIBLY = 2, CTL_HOLDS = 3 };

typedef struct {
  CtlKind kind;
  size_t left, right; // nodes; an atom's `left` is its number
  uint8_t *values;    // for each state, while its formula is being decided
} CtlNode;

typedef struct {
  ARRAY(CtlNode) nodes;
  ARRAY(const Term *) atoms;

  // With a floating window there is one formula. These nodes are what its EF or AG looks for, and
  // the until that has the window.
  bool floating;
  size_t sought, deadline;

  char gap[64];          // the rest changes while other threads read the above
  ARRAY(uint8_t) labels; // for each recorded state, its flags and then its atoms' bits
  ARRAY(uint64_t) ends;  // of each recorded state's targets
  ARRAY(StateId) targets;
  size_t bytes; // with what deciding will take

  size_t count, reversed; // states found, and states recorded when `sources` was built
  uint64_t *source_starts;
  StateId *sources;
} Ctl;

// A run that shows a verdict. Its end returns to the position `loop`, if that is set.
typedef struct {
  ARRAY(StateId) states;
  size_t loop;
} Trail;

bool ctl_add(Ctl *ctl, const Scope *scope, const Expr *expr, size_t *root, Error *error);

static inline size_t ctl_label_bytes(const Ctl *ctl) { return (ctl->atoms.count + 7) / 8; }

// The visit's note starts with the state's label.
void ctl_record(Ctl *ctl, const Visit *visit);

// With a floating window: how many of the visit's first edges can bear on the verdict.
size_t ctl_edges_needed(const Ctl *ctl, const Visit *visit);

// Fills the trail, unless it is NULL, if a run can show the verdict.
AnswerValue ctl_decide(Ctl *ctl, size_t root, const Explorer *explorer, bool every_initial,
                       Trail *trail);

// Extends the trail from its last state, where the node surely has this truth value. False if no
// run shows that.
bool ctl_explain(const Ctl *ctl, size_t node, bool truth, Trail *trail);

void ctl_free(Ctl *ctl);

static inline uint64_t ctl_first_target(const Ctl *ctl, StateId id) {
  return id ? ctl->ends.items[id - 1] : 0;
}

static inline const uint8_t *ctl_label(const Ctl *ctl, StateId id) {
  return ctl->labels.items + id * (1 + ctl_label_bytes(ctl));
}

static inline unsigned ctl_flags(const Ctl *ctl, StateId id) { return ctl_label(ctl, id)[0]; }

// For a node of a kind before CTL_NOT.
static inline bool ctl_leaf_holds(const CtlNode *node, const uint8_t *label) {
  if (node->kind == CTL_ATOM)
    return label[1 + node->left / 8] >> node->left % 8 & 1;
  return node->kind == CTL_TRUE || (label[0] & STATE_UNWATCHED);
}

static inline bool flags_in_window(unsigned flags) {
  return !(flags & (STATE_BEFORE_WINDOW | STATE_AFTER_WINDOW));
}

// A run may stay in this state for ever.
static inline bool ctl_may_stay(const Ctl *ctl, StateId id) {
  const unsigned flags = ctl_flags(ctl, id);
  return ctl_first_target(ctl, id) == ctl->ends.items[id] || (flags & STATE_MAY_END) ||
         ((flags & STATE_MAY_REST) && !(flags & STATE_BEFORE_WINDOW));
}

static inline bool ctl_in_window(const Ctl *ctl, StateId id) {
  return flags_in_window(ctl_flags(ctl, id));
}

#endif
