// The search tree of MCTS: a node for each seed tried after each prefix. Starts as {0}.
#ifndef ROY_AST_TREE_H
#define ROY_AST_TREE_H

#include "../episode.h"

typedef struct {
  uint32_t seed;
  uint32_t parent;
  uint32_t place;           // among its parent's children
  bool terminal, event;     // the run ends with its step, and how
  uint64_t visits, scored;  // a visit is scored once its episode has run
  double value;             // the mean return from its step on
  double priority;          // its upper confidence bound
  double spread;            // the bonus of a child with one visit
  double full_until;        // the visits up to which it may have no more children
  ARRAY(uint32_t) children; // a heap by priority, as a node can have thousands
} Node;

// The root is node 0.
typedef ARRAY(Node) Tree;

uint32_t tree_add(Tree *tree, uint32_t parent, uint32_t seed);

// The child with the greatest UCB1 bound; the node must have one.
uint32_t tree_select(Tree *tree, uint32_t node, double exploration);

// Call after changing a node's visits or value.
void tree_rerank(Tree *tree, uint32_t node);

void tree_free(Tree *tree);

#endif
