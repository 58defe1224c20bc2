// A formula of linear time, with its negations pushed down to the conditions on states. It borrows
// the tree that it was read from.
#ifndef ROY_MARKOV_LINEAR_H
#define ROY_MARKOV_LINEAR_H

#include "logic/expr.h"

// A set of nodes, or of literals, is one word.
enum { LINEAR_MOST_NODES = 64 };

typedef struct {
  const Expr *condition; // NULL for true
  bool negated;
} Literal;

typedef enum {
  LINEAR_TRUE,
  LINEAR_FALSE,
  LINEAR_LITERAL,
  LINEAR_AND,
  LINEAR_OR,
  LINEAR_NEXT,
  LINEAR_UNTIL,
  LINEAR_RELEASE
} LinearKind;

typedef struct {
  LinearKind kind;
  uint8_t left, right; // earlier nodes; a literal's number is in `left`
} LinearNode;

typedef struct {
  LinearNode nodes[LINEAR_MOST_NODES];
  Literal literals[LINEAR_MOST_NODES];
  uint8_t node_count, literal_count, root;
} Linear;

// Whether a path operator stands outside all brackets.
bool linear_has_path_operator(const Expr *expr);

// False if the formula has a window, looks into the past, or has too many nodes.
bool linear_read(const Expr *expr, bool negated, Linear *linear);

#endif
