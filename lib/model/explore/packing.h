// Packs the variables and storages of any state into words; clocks are left out. A variable takes
// the bits that its range needs or, if that is wide, the bits that its value needs.
#ifndef ROY_MODEL_EXPLORE_PACKING_H
#define ROY_MODEL_EXPLORE_PACKING_H

#include "model/context.h"
#include "model/explore/space.h"

// The words in every packed state, or 0 if that varies.
size_t packing_width(const Context *context);

// No state with storages of these lengths takes more words.
size_t packing_most_words(const Context *context, const RoyState *state);

// Returns the words written, or 0, with a message, if a variable is out of its range.
size_t packing_write(const Context *context, const RoyState *state, uint64_t *words, Error *error);

// Returns the words read.
size_t packing_read(const Context *context, const uint64_t *words, RoyState *state);

#endif
