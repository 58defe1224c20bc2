// Long-run averages. Each closed class of a chain, or end component of a decision process, has one
// average of its own; a state's value is the mean of those it may end up in.
#ifndef ROY_MARKOV_LONG_RUN_H
#define ROY_MARKOV_LONG_RUN_H

#include "problem.h"

// The gains are per step, or per unit of time in a chain of rates, and at most `top`. All states
// have the same role; the roles are spoilt. The gap may be twice the precision.
void long_run_solve(Problem *problem, const Effort *effort);

#endif
