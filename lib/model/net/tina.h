// Reads Tina's .net format.
#ifndef ROY_MODEL_NET_TINA_H
#define ROY_MODEL_NET_TINA_H

#include "model/net/net.h"

bool tina_recognises(Span text);
bool tina_read(const ModelFile *file, Net *net, Error *error);

#endif
