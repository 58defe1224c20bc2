// Reads place/transition nets in PNML, as the standard and the common editors write it.
#ifndef ROY_MODEL_NET_PNML_H
#define ROY_MODEL_NET_PNML_H

#include "model/net/net.h"

enum { PNML_MOST_DEPTH = 1000 };

bool pnml_recognises(Span text);
bool pnml_read(const ModelFile *file, Net *net, Error *error);

#endif
