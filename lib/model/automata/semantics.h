// The table of a system of timed automata. Its model is an Automata, which the table releases.
#ifndef ROY_MODEL_AUTOMATA_SEMANTICS_H
#define ROY_MODEL_AUTOMATA_SEMANTICS_H

#include "model/automata/automata.h"

extern const RoySemantics automata_semantics;

#endif
