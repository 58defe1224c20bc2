// States in the shared layout. A state owns its arrays and its storages.
#ifndef ROY_MODEL_STATE_H
#define ROY_MODEL_STATE_H

#include "model/context.h"

// All zeros.
RoyState state_new(const Context *context);
void state_clear(const Context *context, RoyState *state);
void state_copy(const Context *context, RoyState *to, const RoyState *from);
void state_free(const Context *context, RoyState *state);

// As roy_storage_resize, but like all of core it ends the process when memory runs out.
void *storage_resize(RoyStorage *storage, size_t length);
void storage_copy(RoyStorage *to, const RoyStorage *from);

// Makes every clock NaN, so that those that a step resets can be told afterwards.
void state_hide_clocks(const Context *context, RoyState *state);

// "x=1, ready=true", for messages.
void state_describe(const Context *context, const RoyState *state, Buffer *out);

#endif
