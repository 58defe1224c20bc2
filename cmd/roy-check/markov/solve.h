// Solving a problem, one strongly connected component after another.
#ifndef ROY_MARKOV_SOLVE_H
#define ROY_MARKOV_SOLVE_H

#include "problem.h"

// Gives every open state its bounds. A value of 0 or `top` comes out exactly.
void problem_solve(Problem *problem, const Effort *effort);

// Puts a component of the problem in a good order for sweeps, if it is large enough to matter.
void problem_order_component(const Problem *problem, uint32_t *states, uint32_t count,
                             uint32_t *local);

#endif
