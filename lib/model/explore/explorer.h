// The one explorer: breadth-first, on several threads. States get the numbers that a single thread
// would give them, so nothing downstream depends on -j. Threads expand runs of states at once, and
// the runs are then recorded strictly in order. The explorer owns its store.
#ifndef ROY_MODEL_EXPLORE_EXPLORER_H
#define ROY_MODEL_EXPLORE_EXPLORER_H

#include "core/buffer.h"
#include "model/explore/store.h"

typedef struct {
  size_t jobs;
  size_t memory;   // bytes
  double deadline; // by clock_seconds; INFINITY for none
} Budget;

// A state and its edges.
typedef struct {
  StateId id;
  Packed state;
  const Edge *edges;
  size_t edge_count;
  Span note; // what `inspect` wrote; not aligned
} Visit;

// Every function is optional.
typedef struct {
  void *context;

  // Runs concurrently, before the state is expanded. True leaves it without edges.
  bool (*prune)(void *context, size_t thread, void *worker, Packed state);

  // Runs concurrently, after that; the targets are not known yet. It may append to `note`. It may
  // run more than once for a state, or for one that is never recorded.
  bool (*inspect)(void *context, size_t thread, void *worker, const Visit *visit, Buffer *note,
                  Error *error);

  // Runs once for each state, in order of number and one at a time. False stops the exploration
  // after this state. Keep it short: it is the serial part.
  bool (*record)(void *context, const Visit *visit);

  const size_t *bytes; // what `record` has stored, which counts against the budget
  bool paths;          // keep what explorer_path needs: four bytes a state

  // Runs concurrently, after `inspect`, and sees its note. Only so many of the first edges are
  // kept.
  size_t (*trim)(void *context, const Visit *visit);
} Visitor;

typedef enum {
  EXPLORE_FAULT,
  EXPLORE_COMPLETE,
  EXPLORE_PAUSED,  // `until` states are recorded
  EXPLORE_STOPPED, // by `record`
  EXPLORE_OUT_OF_MEMORY,
  EXPLORE_OUT_OF_TIME
} Exploration;

typedef struct {
  Space *space;
  Budget budget;
  Visitor visitor;
  Store store;
  Region parents;
  size_t initial_count; // the initial states have the lowest numbers
  size_t recorded;      // states below this have been expanded; store.count have been found
  uint64_t edge_count;
  size_t repacking; // the work spent on that, in states
  bool started;
} Explorer;

// Call explorer_free whether or not it succeeds. The explorer must not move.
bool explorer_init(Explorer *explorer, Space *space, Budget budget, Visitor visitor, Error *error);
void explorer_free(Explorer *explorer);

// Goes on until `until` states are recorded (SIZE_MAX for all). It may be called again after a
// pause or a stop. Make your own workers after it returns: the space's packing may have changed.
Exploration explorer_run(Explorer *explorer, size_t until, Error *error);

// The shortest path to a state that has been found. Its states are borrowed from the store.
bool explorer_path(const Explorer *explorer, StateId id, Path *path, Error *error);

// Appends a step from the path's last state to a recorded successor; or starts an empty path.
bool explorer_extend_path(const Explorer *explorer, void *worker, StateId id, Path *path,
                          Error *error);

void path_free(Path *path);

// "the memory limit was reached after 1,200,000 states"
void explorer_explain(const Explorer *explorer, Exploration end, Buffer *out);

#endif
