// A state space as the explorer sees it: packed states, equal exactly when their words are, and
// their successors. Translations provide one; model/explore/state_graph.h makes one for any
// untimed model.
#ifndef ROY_MODEL_EXPLORE_SPACE_H
#define ROY_MODEL_EXPLORE_SPACE_H

#include "core/error.h"
#include "core/memory.h"
#include "roy/model.h"

typedef uint32_t StateId;
#define NO_STATE UINT32_MAX

typedef struct {
  const uint64_t *words;
  size_t count;
} Packed;

// Steps that are not the model's, such as those of the watch on a query's time window.
#define ACTION_WAIT (UINT64_MAX - 3)         // only time passes
#define ACTION_WATCH_STARTS (UINT64_MAX - 2) // such edges come last
#define ACTION_WINDOW_OPENS (UINT64_MAX - 1)
#define ACTION_WINDOW_CLOSES UINT64_MAX

typedef struct {
  RoyAction action; // for an initial state, its index
  double weight;    // probability or rate
  uint32_t choice;
  StateId target; // the explorer fills in this and the hash
  uint64_t hash;
  uint32_t start, count; // the target's words
} Edge;

typedef struct {
  ARRAY(Edge) edges;
  ARRAY(uint64_t) words;
} Successors;

// Adds an edge, and returns room for its target's words, all of which the caller must write.
static inline uint64_t *successors_add(Successors *out, size_t count, RoyAction action,
                                       uint32_t choice, double weight) {
  const size_t start = out->words.count;
  RESERVE(out->words, start + count);
  out->words.count += count;
  PUSH(out->edges, (Edge){action, weight, choice, NO_STATE, 0, (uint32_t)start, (uint32_t)count});
  return out->words.items + start;
}

static inline void successors_free(Successors *successors) {
  free(successors->edges.items);
  free(successors->words.items);
}

typedef enum {
  EXPAND_FAULT,
  EXPAND_OK,
  EXPAND_CRAMPED // a successor does not fit the packing: call `widen`
} Expansion;

// What a state is, beyond its variables.
enum {
  STATE_MAY_REST = 1 << 0,      // a run may stay here for ever, although it has successors
  STATE_BEFORE_WINDOW = 1 << 1, // only in a space that watches a window
  STATE_AFTER_WINDOW = 1 << 2,
  STATE_DEADLOCK = 1 << 3,
  STATE_MAY_END = 1 << 4,  // a run may end here, even before the window, as when time cannot pass
  STATE_UNWATCHED = 1 << 5 // the watch on a floating window has yet to start
};

// A path from an initial state. actions[i] leads to states[i]; actions[0] is the initial index.
typedef struct {
  ARRAY(Packed) states;
  ARRAY(RoyAction) actions;
} Path;

// The action is NULL on the first row, and where only time has passed.
typedef void PathRow(void *context, double time, const RoyAction *action, const RoyState *state);

typedef struct Space Space;
struct Space {
  void *self;
  size_t width; // words in every state, or 0 if that varies

  // A worker is one thread's scratch.
  void *(*worker_new)(const void *self);
  void (*worker_free)(void *worker);

  // Both append to `out`, in an order that depends on the state alone.
  bool (*initial)(void *worker, Successors *out, Error *error);
  Expansion (*expand)(void *worker, Packed state, Successors *out, Error *error);

  // The state's variables, in a state from state_new that the worker owns. The caller may write to
  // the deadlock flag alone.
  RoyState *(*view)(void *worker, Packed state);

  // The rest is optional.

  // STATE_ flags. Without it, a deadlock is a state with no successors.
  unsigned (*flags)(void *worker, Packed state);

  // In a symbolic space, how many leading words hold the discrete part, and what to call that.
  // Where that varies, `tail_width` says instead how many words follow it. See space_key.
  size_t key_width, tail_width;
  const char *key_name;

  // Subsumption, between states with equal keys. A covered state is dropped, or not expanded, so
  // only reachability is preserved, and edges' targets mean nothing.
  bool (*covers)(const void *self, Packed large, Packed small);

  // For spaces that guess their packing. No worker exists during these. `widen` makes room for the
  // state's successors and updates `width`; `repack` then turns each old state into a new one.
  // `used` has each bit that is set in any state so far, for as many words as the cramped one has.
  // `lavish` asks for room everywhere, since repacking has cost too much already.
  bool (*widen)(Space *space, Packed cramped, const uint64_t *used, bool lavish, Error *error);
  // If `out` is not empty, its last state was made from `previous`, which is likely to be similar.
  void (*repack)(const void *self, Packed old, Packed previous, Successors *out);

  // Turns a path into a concrete run, one row for each of its states. Without it, the rows are the
  // states' views, and each step takes one unit of time.
  bool (*realise)(void *worker, const Path *path, PathRow *row, void *context, Error *error);

  // Whether the path's end can be repeated for ever, each time adding `growth` to the variables.
  bool (*pumps)(void *worker, const Path *path, int64_t *growth);
};

static inline Packed space_key(const Space *space, Packed state) {
  return (Packed){state.words,
                  space->key_width ? space->key_width : state.count - space->tail_width};
}

static inline bool action_is_wait(RoyAction action) { return action >= ACTION_WAIT; }

#endif
