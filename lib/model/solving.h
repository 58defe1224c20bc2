// The solving graph, as data. Semantics are its vertices, translations its edges, and solutions
// hang on a semantics and on kinds of query. A family brings some of each, with the readers of its
// files; model/families.c lists the families.
#ifndef ROY_MODEL_SOLVING_H
#define ROY_MODEL_SOLVING_H

#include "core/options.h"
#include "core/progress.h"
#include "model/explore/explorer.h"
#include "model/model.h"

// What roy-check's options ask of translations and solutions.
typedef struct {
  Budget budget;
  bool memory_given;
  bool witnesses;
  bool bounds; // --space also reports the largest values
  Texts observed;

  // The numeric solvers.
  double precision;
  const char *strategy_path; // NULL for none, "-" for standard output
  int strategy_descriptor;   // of any other
  Texts controllable;        // lists of actions, with commas

  // Simulation.
  uint64_t seed, runs, steps;
  bool runs_given;
  double confidence, width;
} Request;

// The same request, with this portion of the time that is left.
static inline Request request_share(const Request *request, double portion) {
  Request share = *request;
  const double now = clock_seconds();
  share.budget.deadline = now + (request->budget.deadline - now) * portion;
  return share;
}

// A vertex. The features are those of its usual models, for the picture; routes go by each
// model's own.
typedef struct {
  const char *name;
  unsigned features;
} Semantics;

// Where a translation starts or a solution hangs.
typedef struct {
  const char *semantics;   // or NULL for any
  unsigned needs, refuses; // features: all of the first, none of the second
  unsigned kinds;          // of query

  // Optional: a last word on one query. `origin` is the model as read.
  bool (*accepts)(const Model *origin, const Query *query, const Request *request);

  // Optional: the same, where the user should hear why not.
  bool (*admits)(const Model *origin, const Query *query, Error *reason);
} Attachment;

typedef enum {
  TRANSLATE_FAULT,
  TRANSLATE_OK,
  TRANSLATE_DECLINED // no fault: the error says why, and the next route is tried
} Translated;

typedef struct {
  const char *name;
  Attachment from;
  const char *to;
  unsigned keeps; // features of the source that the target has, besides its vertex's

  // The target comes with its semantics, context, source and characteristics set.
  Translated (*translate)(const Model *source, Batch batch, const Request *request, Model *target,
                          Error *error);
} Translation;

typedef struct {
  const char *name; // the last word of the route
  Attachment on;
  Method method; // each answer starts with it; routes are tried in order of method

  // Fills the answers. One left undecided, as when the budget runs out, says why in its note and
  // takes the next route. False only for a fault, which ends the command.
  bool (*solve)(Model *model, Batch batch, const Request *request, Error *error);
} Solution;

typedef struct {
  const char *name;              // for --type
  const char *const *extensions; // with the dot, NULL-terminated
  bool (*recognises)(Span text); // optional: for standard input, and other names

  // Declares names in model->context, takes settings from it, and sets the model's semantics,
  // table and self. The model is released even after a failure.
  bool (*read)(const ModelFile *file, Model *model, Error *error);
} Reader;

// Each list ends with {0}, and may be NULL.
typedef struct {
  const Reader *readers;
  const Semantics *semantics;
  const Translation *translations;
  const Solution *solutions;
} Family;

// NULL-terminated.
extern const Family *const model_families[];

#endif
