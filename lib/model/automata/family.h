// Timed automata in TChecker's format.
#ifndef ROY_MODEL_AUTOMATA_FAMILY_H
#define ROY_MODEL_AUTOMATA_FAMILY_H

#include "model/solving.h"

extern const Family automata_family;

#endif
