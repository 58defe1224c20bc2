// State elimination without subtraction (Grassmann, Taksar and Heyman), which is accurate however
// slowly a chain moves. A value is a ratio of sums of products that take one weight from each
// state, so changing one state's weights by a relative e changes it by at most about 2e
// (O'Cinneide). Counting the roundings therefore gives proven bounds.
#ifndef ROY_MARKOV_ELIMINATE_H
#define ROY_MARKOV_ELIMINATE_H

#include "part.h"

typedef struct Elimination Elimination;

// Removes the states that have one choice: all of them from a chain, and otherwise those that make
// little fill. NULL if that takes more than `work` steps or than the effort allows.
Elimination *elimination_run(const Part *part, uint64_t work, const Effort *effort);

// The problem over the remaining states. False if doubles cannot hold its weights.
bool elimination_core(const Elimination *elimination, Part *core);

// Narrows the part's values, and sets its choices, from the solved core.
void elimination_finish(const Elimination *elimination, const Part *core, Part *part);

// For a chain with no way out: the long-run average of the gains' `lo`, per unit of their `hi`.
Bounds elimination_ratio(const Elimination *elimination);

void elimination_free(Elimination *elimination);

// Narrows the values of a chain. False if that costs too much, or some state has no way out.
bool eliminate_chain(Part *part, uint64_t work, const Effort *effort);

// Sets them to a close guess instead, for which gains may be negative.
bool eliminate_chain_roughly(Part *part, uint64_t work, const Effort *effort);

#endif
