// Monte Carlo tree search with double progressive widening (Couetoux et al., 2011), as adaptive
// stress testing uses it (Lee et al., 2015). A seed has just one next state, so the widening of
// states always stops at one, and only that of seeds has parameters.
#ifndef ROY_AST_MCTS_H
#define ROY_AST_MCTS_H

#include "../runner.h"
#include "tree.h"

typedef struct {
  uint64_t depth; // levels of the tree below the present root
  double exploration;
  double k, alpha;     // a node visited n times has up to k n^alpha children
  double miss_penalty; // steers the search; it is no part of a path's reward
} MctsSettings;

// Both grow `tree`, which starts empty and is the caller's to free.

void search_mcts(Runner *runner, const MctsSettings *settings, uint64_t iterations, Tree *tree);

// Commits to the best child after each `iterations`; 0 shares the budget or the time among steps.
void search_mcts_online(Runner *runner, const MctsSettings *settings, uint64_t iterations,
                        double deadline, Tree *tree);

#endif
