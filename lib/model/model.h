// A model: one semantics, compiled against a context. A reader makes one from a file, and a
// translation makes one from another. It owns `self`, and borrows its context and its source.
#ifndef ROY_MODEL_MODEL_H
#define ROY_MODEL_MODEL_H

#include "logic/term.h"
#include "model/context.h"
#include "model/explore/space.h"
#include "model/query.h"

// Features are the characteristics of roy/model.h and these capabilities.
enum {
  CAN_ACT = 1 << 8,        // initial, actions and next
  CAN_DELAY = 1 << 9,      // allowed_delay
  CAN_CONSTRAIN = 1 << 10, // invariant, guard and clock_bounds
  CAN_BRANCH = 1 << 11,    // successors
  CAN_REWARD = 1 << 12,
  CAN_OWN = 1 << 13,
  CAN_DRAW = 1 << 14,
  CAN_EXPLORE = 1 << 15, // it has a space
  CAN_KNOW = 1 << 16     // its `resolve` compiles K; a vertex's feature only
};

// A file of a model or of queries.
typedef struct {
  const char *path;
  Span text; // lies in a Buffer, and outlives the model
} ModelFile;

// An action that takes several at once. All are labels from the context.
typedef struct {
  uint32_t label;
  const uint32_t *members;
  size_t count;
} Fusion;

typedef struct Model Model;
struct Model {
  const char *semantics; // its vertex in the solving graph
  Context *context;
  const Model *source; // what it was translated from

  // A copy, so that a reader can set characteristics and drop capabilities. A model that has a
  // space needs only `characteristics` and `release` here.
  RoySemantics table;
  void *self;
  Space space;

  // With several initial states, a query must hold in each. Otherwise E means from some.
  bool every_initial;

  // Its invariant may be urgent, which matters beside rates even if it has no clocks.
  bool halts_time;

  // The rest is optional.

  // Gives queries further names, such as formulas and labels. For any other name it calls
  // model_resolve_usual. The scope's context is the model that the query is compiled for.
  const Term *(*resolve)(const Model *model, const Scope *scope, const Expr *expr, Error *error);

  // Reads a file of queries in a language of the model's own, and appends their names, texts and
  // trees. It may take settings. ROY_BLOCKED leaves the file to be read as `name: query` lines.
  RoyStatus (*read_queries)(Model *model, const ModelFile *file, Arena *arena, Queries *queries,
                            Error *error);

  // Whether an action with this label is possible, where that is quicker than listing them all.
  bool (*enabled)(const Model *model, const RoyState *state, uint32_t label);

  // In a network: takes in the other instances that have this same function. The fusions replace
  // their members, and all other actions stay.
  bool (*fuse)(Model *model, const Model *const *others, size_t other_count, const Fusion *fusions,
               size_t fusion_count, Error *error);

  // In a network: a step has changed shared variables. It may reset clocks.
  void (*disturb)(const Model *model, const RoyState *before, RoyState *after);

  // Writes the model's own structure as node and edge records; see model/picture.h.
  void (*draw_structure)(const Model *model, Buffer *out);
};

unsigned model_features(const Model *model);

// The model that was read, at the start of the translations.
const Model *model_origin(const Model *model);

uint64_t model_initial_count(const Model *model);

// The action's index in the context, or ROY_NONE.
uint32_t model_label(const Model *model, RoyAction action);

void model_release(Model *model);

// One for each thread.
RoyWork work_new(const Model *model);
void work_free(const Model *model, RoyWork *work);

// `return WORK_FAIL(work, "...")` in a table's function.
void work_set_message(RoyWork *work, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define WORK_FAIL(work, ...) (work_set_message((work), __VA_ARGS__), ROY_FAULT)

// False, with the work's message, on ROY_FAULT.
static inline bool work_check(const RoyWork *work, RoyStatus status, Error *error) {
  return status != ROY_FAULT || FAIL(error, "%.*s", (int)sizeof work->message, work->message);
}

// A sink that gathers what it is given, but for branches. Reuse it after gather_clear.
typedef struct {
  uint32_t clock;
  double value;
} ClockReset;

typedef ARRAY(RoyConstraint) Constraints;

typedef struct {
  RoySink sink;
  ARRAY(RoyAction) actions;
  Constraints constraints;
  ARRAY(ClockReset) resets;
} Gather;

Gather gather_new(void);
RoySink *gather_clear(Gather *gather);
void gather_free(Gather *gather);

#endif
