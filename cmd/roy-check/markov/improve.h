// Strategy improvement for decision processes that iteration finds slow. Eliminating the chain that
// a strategy leaves proves one bound. For the other, every step is tilted a little in the player's
// favour: the tilted optimum is a bound if no choice beats it, which one rounded step can verify.
#ifndef ROY_MARKOV_IMPROVE_H
#define ROY_MARKOV_IMPROVE_H

#include "part.h"

// Starts from the part's choices and spends about `work` steps of elimination on each strategy.
// True if both bounds were proved; they are then as close as rounding allows.
bool improve_strategy(Part *part, uint64_t work, const Effort *effort);

#endif
