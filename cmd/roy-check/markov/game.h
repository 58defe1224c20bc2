// Solving a turn-based game in which graph analysis has found nothing more to settle. Fixing either
// side's strategy leaves a decision process, whose value bounds the game's. The eager side's
// strategy is improved (Hoffman and Karp) and the other side answers it, until the bounds meet.
#ifndef ROY_MARKOV_GAME_H
#define ROY_MARKOV_GAME_H

#include "part.h"

// The part's choices must let the eager side make progress.
void game_solve(Part *part, const Effort *effort);

#endif
