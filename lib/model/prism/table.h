// A PRISM program behind the model interface, and behind the explorer's.
#ifndef ROY_MODEL_PRISM_TABLE_H
#define ROY_MODEL_PRISM_TABLE_H

#include "model/prism/program.h"

#include "model/explore/space.h"

// The model that the functions take is the program, which `release` frees.
RoySemantics prism_table(const PrismProgram *program);

// Borrows the program.
Space prism_space(PrismProgram *program);

#endif
