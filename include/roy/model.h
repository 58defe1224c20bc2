// The model interface: the table of functions that every semantics implements, built in or loaded
// as a plug-in. This header stands alone, and nothing needs to be linked with it.
//
// A model is compiled once and is constant from then on. All that changes lies in a RoyState or in
// a RoyWork, each used by one thread at a time, so a table is safe across threads as it stands.
#ifndef ROY_MODEL_H
#define ROY_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// Rises when a change breaks compiled plug-ins. Functions added at the table's end do not.
#define ROY_MODEL_VERSION 1

// No clock, no action.
#define ROY_NONE UINT32_MAX

// Characteristics.
enum {
  ROY_TIMED = 1 << 0,      // clocks decide what can happen
  ROY_STOCHASTIC = 1 << 1, // branches have probabilities
  ROY_RATES = 1 << 2,      // or rather rates, in continuous time
  ROY_DECISIONS = 1 << 3,  // there are also choices that chance does not settle
  ROY_GAME = 1 << 4,       // players make those choices
  ROY_SYMBOLIC = 1 << 5    // each state stands for a set of another model's states
};

typedef enum {
  ROY_FAULT,  // an error, described in the work's `message`
  ROY_OK,     // done
  ROY_BLOCKED // not possible in this state
} RoyStatus;

// Free storage for unbounded data. Two states are equal only if their bytes are.
typedef struct {
  void *bytes;
  size_t length, capacity;
} RoyStorage;

// The one layout of all states. The context gives out the indices.
typedef struct {
  int64_t *values;
  double *clocks;
  RoyStorage *storages;
  bool deadlock; // set by roy, when no action will ever be possible
} RoyState;

// Keeps the bytes that were there. False when memory has run out.
static inline bool roy_storage_resize(RoyStorage *storage, size_t length) {
  if (length > storage->capacity) {
    void *const bytes = realloc(storage->bytes, 2 * length);
    if (!bytes)
      return false;
    storage->bytes = bytes;
    storage->capacity = 2 * length;
  }
  storage->length = length;
  return true;
}

// What a model is compiled against. Each declaration is made in the current scope, and returns an
// index that need not follow the last one, since instances in a network may share names.
typedef struct RoyContext RoyContext;
struct RoyContext {
  uint32_t (*variable)(RoyContext *context, const char *name, int64_t low, int64_t high);
  uint32_t (*flag)(RoyContext *context, const char *name);  // a variable that is true or false
  uint32_t (*clock)(RoyContext *context, const char *name); // hidden from users if NULL
  uint32_t (*storage)(RoyContext *context);
  uint32_t (*action)(RoyContext *context, const char *name);
  uint32_t (*reward)(RoyContext *context, const char *name);
  uint32_t (*player)(RoyContext *context, const char *name);

  // The value that the user gave to this name, or else `usual`.
  double (*constant)(RoyContext *context, const char *name, double usual);

  // Makes the compilation fail.
  void (*fail)(RoyContext *context, const char *message);
};

// One way to leave a state, in a code of the model's own. Without `label` in the table, it is an
// index from the context's `action`.
typedef uint64_t RoyAction;

// clock - minus <= bound, or < if strict. Either clock may be ROY_NONE, which stands for 0.
typedef struct {
  uint32_t clock, minus;
  double bound;
  bool strict;
} RoyConstraint;

// Where a function of the table hands over a list, one item at a time. Items are copied.
typedef struct RoySink RoySink;
struct RoySink {
  void (*action)(RoySink *sink, RoyAction action);
  void (*constraint)(RoySink *sink, RoyConstraint constraint);
  void (*reset)(RoySink *sink, uint32_t clock, double value);

  // The branches of one choice come together. Choices count from 0; a chain has only that one.
  void (*branch)(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                 double weight);
};

// One thread's handle on a model.
typedef struct {
  const void *model; // from `compile`
  void *scratch;     // from `scratch_new`, or NULL

  // Random bits: random(source). NULL except during simulation.
  uint64_t (*random)(void *source);
  void *source;

  // A function that draws multiplies this by the probability, or the density, of what it drew.
  double likelihood;

  // Since `initial`, only this work's calls have changed the one state that it is given. If so,
  // the scratch may remember things about that state.
  bool alone;

  char message[512]; // goes with ROY_FAULT
} RoyWork;

// Uniform, and never exactly 0 or 1.
static inline double roy_random_unit(RoyWork *work) {
  return ((double)(work->random(work->source) >> 12) + 0.5) / 4503599627370496.0;
}

// The first half of a random step; `delay` and `next` complete it.
typedef struct {
  RoyAction action;
  double delay;
} RoyDraw;

typedef struct {
  uint32_t size;    // sizeof(RoySemantics)
  uint32_t version; // ROY_MODEL_VERSION
  const char *name;
  uint32_t characteristics;

  // Declares the model's names, and returns whatever the other functions need. Plug-ins only.
  void *(*compile)(RoyContext *context);
  void (*release)(void *model);

  // Fills in the model's part of a state that is all zeros, with empty storages.
  RoyStatus (*initial)(RoyWork *work, uint64_t index, RoyState *state);

  // Lists the possible actions, always in the same order. If the table has `guard`, it lists those
  // that the variables allow, whatever the clocks say.
  RoyStatus (*actions)(RoyWork *work, const RoyState *state, RoySink *sink);

  // Takes a listed action, in place, and resets clocks. After ROY_BLOCKED the state is dropped. A
  // stochastic model picks a branch with the work's random bits.
  RoyStatus (*next)(RoyWork *work, RoyState *state, RoyAction action);

  // All of the rest is optional. Which routes a query can take depends on what is there.

  uint64_t (*initial_count)(const void *model);           // else 1
  uint32_t (*label)(const void *model, RoyAction action); // from the context, or ROY_NONE
  void *(*scratch_new)(const void *model);
  void (*scratch_free)(void *scratch);

  // How much time may pass, INFINITY included, and whether the bound itself is ruled out.
  RoyStatus (*allowed_delay)(RoyWork *work, const RoyState *state, double *bound, bool *strict);
  RoyStatus (*delay)(RoyWork *work, RoyState *state, double time); // else all clocks advance

  // Clock constraints, which depend on the variables alone. `urgent` forbids any delay, and an
  // invariant that the variables break gives ROY_BLOCKED. With these, no function reads a clock:
  // roy passes NaN to `next` and `successors`, and the clocks that they set are the resets.
  RoyStatus (*invariant)(RoyWork *work, const RoyState *state, RoySink *sink, bool *urgent);
  RoyStatus (*guard)(RoyWork *work, const RoyState *state, RoyAction action, RoySink *sink);

  // Lists the constraints that clocks may meet from this state on, before they are reset; of those
  // on one side of a clock, the largest will do. Listing more is always safe. For a NULL state it
  // lists those of all states, every difference of two clocks, and each reset to more than 0.
  void (*clock_bounds)(const void *model, const RoyState *state, RoySink *sink);

  // Every successor, with its probability or rate; none in a deadlock.
  RoyStatus (*successors)(RoyWork *work, const RoyState *state, RoySink *sink);

  // What an action earns, or, if that is NULL, the state for each step or unit of time.
  RoyStatus (*reward)(RoyWork *work, const RoyState *state, uint32_t reward,
                      const RoyAction *action, double *value);

  // The player who chooses in this state.
  RoyStatus (*owner)(RoyWork *work, const RoyState *state, uint32_t *player);

  // Draws what happens next, and when. It may change storages only. ROY_BLOCKED means a deadlock,
  // and an infinite delay a state that lasts for ever although it is none. Without this function,
  // actions with guards race. Else branches go by their weights, actions are equally likely, and a
  // step takes one unit of time.
  RoyStatus (*draw)(RoyWork *work, RoyState *state, RoyDraw *draw);

  // Whether this action is one that an urgent invariant waits for. In a race these go at once,
  // and leave the times that the others have drawn alone.
  RoyStatus (*urgency)(RoyWork *work, const RoyState *state, RoyAction action, bool *urgent);
} RoySemantics;

// The one name that a plug-in defines.
#ifdef __cplusplus
extern "C" const RoySemantics roy_semantics;
#else
extern const RoySemantics roy_semantics;
#endif

#endif
