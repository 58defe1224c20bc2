// The search methods. Each runs until the runner stops it or its iterations are done, and leaves
// what it found in the runner's best paths.
#ifndef ROY_AST_SEARCH_H
#define ROY_AST_SEARCH_H

#include "../runner.h"

// Plain samples.
void search_random(Runner *runner, uint64_t iterations);

// The default: annealing over seed lists, together with an archive of promising prefixes.
void search_hybrid(Runner *runner, uint64_t iterations);

#endif
