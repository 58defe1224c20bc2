// For each location, the largest constants that its process may compare a clock with before it
// resets that clock. Behrmann, Bouyer, Fleury and Larsen, "Static guard analysis in timed automata
// verification", 2003.
#ifndef ROY_MODEL_AUTOMATA_BOUNDS_H
#define ROY_MODEL_AUTOMATA_BOUNDS_H

#include "model/automata/automata.h"

// Fills in `bounds` and `largest_resets`.
bool automata_find_bounds(Automata *automata, const Context *context, Error *error);

#endif
