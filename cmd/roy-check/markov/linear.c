#include "linear.h"

enum { UNREADABLE = LINEAR_MOST_NODES };

bool linear_has_path_operator(const Expr *expr) {
  if (!expr->temporal || expr->kind >= EXPR_EXISTS)
    return false;
  for (size_t i = 0; expr->kind < EXPR_NEXT && i < expr->count; i++)
    if (linear_has_path_operator(expr->operands[i]))
      return true;
  return expr->kind >= EXPR_NEXT;
}

static uint8_t add_node(Linear *linear, LinearKind kind, uint8_t left, uint8_t right) {
  if (left == UNREADABLE || right == UNREADABLE)
    return UNREADABLE;
  for (uint8_t i = 0; i < linear->node_count; i++) {
    const LinearNode node = linear->nodes[i];
    if (node.kind == kind && node.left == left && node.right == right)
      return i;
  }
  if (linear->node_count == LINEAR_MOST_NODES)
    return UNREADABLE;
  linear->nodes[linear->node_count] = (LinearNode){kind, left, right};
  return linear->node_count++;
}

static uint8_t read_literal(Linear *linear, const Expr *condition, bool negated) {
  uint8_t number = 0;
  while (number < linear->literal_count &&
         (linear->literals[number].negated != negated ||
          !expr_equal(linear->literals[number].condition, condition)))
    number++;
  if (number == linear->literal_count && number < LINEAR_MOST_NODES)
    linear->literals[linear->literal_count++] = (Literal){condition, negated};
  return add_node(linear, LINEAR_LITERAL, number, 0);
}

static uint8_t read_node(Linear *linear, const Expr *expr, bool negated);

static uint8_t read_pair(Linear *linear, LinearKind kind, const Expr *expr, bool left_negated,
                         bool right_negated) {
  const uint8_t left = read_node(linear, expr->operands[0], left_negated);
  return left == UNREADABLE
             ? UNREADABLE
             : add_node(linear, kind, left, read_node(linear, expr->operands[1], right_negated));
}

static uint8_t read_equivalence(Linear *linear, const Expr *expr, bool negated) {
  const uint8_t with_left = read_pair(linear, LINEAR_AND, expr, false, negated);
  return with_left == UNREADABLE ? UNREADABLE
                                 : add_node(linear, LINEAR_OR, with_left,
                                            read_pair(linear, LINEAR_AND, expr, true, !negated));
}

// F a is true U a, and G a is false R a.
static uint8_t read_modal(Linear *linear, const Expr *expr, bool negated) {
  const bool eventually = (expr->kind == EXPR_EVENTUALLY) != negated;
  const uint8_t left = add_node(linear, eventually ? LINEAR_TRUE : LINEAR_FALSE, 0, 0);
  return add_node(linear, eventually ? LINEAR_UNTIL : LINEAR_RELEASE, left,
                  read_node(linear, expr->operands[0], negated));
}

static uint8_t read_node(Linear *linear, const Expr *expr, bool negated) {
  if (!linear_has_path_operator(expr))
    return read_literal(linear, expr, negated);
  if (expr->bound.kind != BOUND_NONE)
    return UNREADABLE;
  switch (expr->kind) {
  case EXPR_NOT:
    return read_node(linear, expr->operands[0], !negated);
  case EXPR_AND:
    return read_pair(linear, negated ? LINEAR_OR : LINEAR_AND, expr, negated, negated);
  case EXPR_OR:
    return read_pair(linear, negated ? LINEAR_AND : LINEAR_OR, expr, negated, negated);
  case EXPR_IMPLIES:
    return read_pair(linear, negated ? LINEAR_AND : LINEAR_OR, expr, !negated, negated);
  case EXPR_IFF:
    return read_equivalence(linear, expr, negated);
  case EXPR_NEXT:
    return add_node(linear, LINEAR_NEXT, 0, read_node(linear, expr->operands[0], negated));
  case EXPR_EVENTUALLY:
  case EXPR_ALWAYS:
    return read_modal(linear, expr, negated);
  case EXPR_UNTIL:
    return read_pair(linear, negated ? LINEAR_RELEASE : LINEAR_UNTIL, expr, negated, negated);
  default:
    return UNREADABLE;
  }
}

bool linear_read(const Expr *expr, bool negated, Linear *linear) {
  *linear = (Linear){0};
  linear->root = read_node(linear, expr, negated);
  return linear->root != UNREADABLE;
}
