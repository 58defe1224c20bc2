// A network: instances of any semantics in one context, which interleave but for the actions that
// they take together. It owns its parts, and the files that they were read from.
#ifndef ROY_MODEL_NETWORK_NETWORK_H
#define ROY_MODEL_NETWORK_NETWORK_H

#include "model/load.h"

// How many of each kind the context holds.
typedef struct {
  size_t variables, clocks, storages, rewards;
} Declarations;

static inline Declarations declarations_of(const Context *context) {
  return (Declarations){context->variables.count, context->clocks.count, context->storage_count,
                        context->rewards.count};
}

typedef struct {
  Span name;
  Model model;
  const char *path;
  ModelSource source;
  bool absorbed; // another part has taken it in; see Model.fuse

  // What it declared.
  Declarations first, end;

  // Only its own `draw` knows when it moves, so it takes no part in synchronisations.
  bool self_timed;
} Part;

typedef struct {
  uint32_t part, label;

  // The part's own synchronisations that the action is in. Each of them stands for it too.
  const uint32_t *wholes;
  size_t whole_count;
} Participant;

// The index goes up to `whole_count` itself.
static inline uint32_t participant_label(const Participant *participant, size_t index) {
  return index ? participant->wholes[index - 1] : participant->label;
}

typedef struct {
  uint32_t label;
  ARRAY(Participant) participants;
} Synchronisation;

typedef struct {
  Context *context;
  Arena arena;
  Part *parts; // they never move
  size_t part_count;
  ARRAY(uint32_t) shared; // variables
  ARRAY(Synchronisation) synchronisations;
  bool *bound; // by label: it is taken only in a synchronisation
  uint64_t initial_count;
  size_t end_clock;
  const Part *game;
  Model whole; // with every function, also those that the network cannot offer in full
} Network;

// Reads the JSON file, and compiles the parts.
bool network_read(const ModelFile *file, Network *network, Error *error);

// Lets parts of one semantics merge, where it has its own way to.
bool network_fuse(Network *network, Error *error);

// Works out the model's characteristics and its table from those of the parts.
bool network_compose(Network *network, Model *model, Error *error);

// Model.disturb, passed on to every part.
void network_disturb(const Model *model, const RoyState *before, RoyState *after);

void network_free(Network *network);

#endif
