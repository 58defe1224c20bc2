// Solving a decision process in which graph analysis has found nothing more to settle.
#ifndef ROY_MARKOV_DECISIONS_H
#define ROY_MARKOV_DECISIONS_H

#include "part.h"

// All open states have the same role.
void decisions_solve(Part *part, const Predecessors *predecessors, const Effort *effort);

#endif
