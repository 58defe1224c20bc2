// A net behind the model interface. An action is a transition's index.
#ifndef ROY_MODEL_NET_TABLE_H
#define ROY_MODEL_NET_TABLE_H

#include "model/net/net.h"

// Sets the semantics, the table and the hooks of a model whose `self` is a finished net.
void net_install(Model *model);

// Frees a net that was allocated.
void net_release(void *net);

// Node and edge records.
void net_draw(const Model *model, Buffer *out);

#endif
