#include "logic/expr.h"

void expr_locate(const Expr *expr, Error *error) {
  if (expr->file)
    error_locate(error, expr->file, expr->line);
}

static void include(Expr *parent, const Expr *child, uint64_t *size) {
  if (!child)
    return;
  parent->temporal |= child->temporal;
  if (child->depth >= parent->depth)
    parent->depth = child->depth + 1;
  *size += child->size;
}

static bool measure_tree(Expr *expr, Error *error) {
  uint64_t size = 1;
  expr->temporal = expr->kind >= EXPR_NEXT || expr_is_call(expr, "seq");
  expr->depth = 1;
  for (size_t i = 0; i < expr->count; i++) {
    if (!expr->operands[i])
      return false;
    include(expr, expr->operands[i], &size);
  }
  include(expr, expr->bound.low, &size);
  include(expr, expr->bound.high, &size);
  if (expr->depth > EXPR_MAX_DEPTH)
    return EXPR_FAIL(expr, error, "the expression is more than %d operators deep", EXPR_MAX_DEPTH);
  if (size > EXPR_MAX_SIZE)
    return EXPR_FAIL(expr, error, "written out, the expression has more than %d parts",
                     EXPR_MAX_SIZE);
  expr->size = (uint32_t)size;
  return true;
}

const Expr *expr_make(Arena *arena, const Expr *shape, Error *error) {
  Expr *const expr = arena_copy(arena, shape, sizeof *shape);
  expr->operands = arena_copy(arena, shape->operands, shape->count * sizeof *shape->operands);
  return measure_tree(expr, error) ? expr : NULL;
}

static const Expr *make_at(Arena *arena, ExprKind kind, const Expr *origin,
                           const Expr *const *operands, size_t count, Error *error) {
  const Expr shape = {.kind = kind,
                      .count = count,
                      .operands = operands,
                      .source = origin->source,
                      .file = origin->file,
                      .line = origin->line};
  return expr_make(arena, &shape, error);
}

const Expr *expr_unary(Arena *arena, ExprKind kind, const Expr *origin, const Expr *operand,
                       Error *error) {
  return make_at(arena, kind, origin, &operand, 1, error);
}

const Expr *expr_binary(Arena *arena, ExprKind kind, const Expr *origin, const Expr *left,
                        const Expr *right, Error *error) {
  return make_at(arena, kind, origin, (const Expr *[]){left, right}, 2, error);
}

const Expr *expr_inverted(Arena *arena, const Expr *expr) {
  if (!expr)
    return NULL;
  Expr *const copy = arena_copy(arena, expr, sizeof *expr);
  copy->inverted = true;
  return copy;
}

// W, R and != may be built with a negation that nobody wrote.
static bool is_negative(const Expr *element) {
  return element->kind == EXPR_NOT && !element->operands[0]->inverted;
}

// A positive element happens once; a negative one holds all the way to the next.
const Expr *expr_sequence(Arena *arena, const Expr *call, Error *error) {
  const Expr *rest = NULL;
  for (size_t i = call->count; i-- > 0;) {
    const Expr *const element = call->operands[i];
    if (is_negative(element)) {
      rest = rest ? expr_binary(arena, EXPR_UNTIL, call, element, rest, error)
                  : expr_unary(arena, EXPR_ALWAYS, call, element, error);
    } else {
      const Expr *const next = rest ? expr_unary(arena, EXPR_NEXT, call, rest, error) : NULL;
      const Expr *const here =
          rest ? expr_binary(arena, EXPR_AND, call, element, next, error) : element;
      const bool follows_negative = i > 0 && is_negative(call->operands[i - 1]);
      rest = follows_negative ? here : expr_unary(arena, EXPR_EVENTUALLY, call, here, error);
    }
    if (!rest)
      return NULL;
  }
  return rest;
}

typedef struct {
  Arena *arena;
  ExprReplace *replace;
  void *context;
  Error *error;
} Rewriter;

static bool rewrite_in_place(const Rewriter *rewriter, const Expr **place) {
  const Expr *expr = *place;
  if (!expr)
    return true;
  if (expr->count || expr->bound.kind != BOUND_NONE) {
    Expr *const copy = arena_copy(rewriter->arena, expr, sizeof *expr);
    const Expr **const operands =
        arena_copy(rewriter->arena, expr->operands, expr->count * sizeof *operands);
    copy->operands = operands;
    for (size_t i = 0; i < expr->count; i++)
      if (!rewrite_in_place(rewriter, &operands[i]))
        return false;
    if (!rewrite_in_place(rewriter, &copy->bound.low) ||
        !rewrite_in_place(rewriter, &copy->bound.high) || !measure_tree(copy, rewriter->error))
      return false;
    expr = copy;
  }
  *place = rewriter->replace(rewriter->context, expr, rewriter->error);
  return *place != NULL;
}

const Expr *expr_rewrite(Arena *arena, const Expr *expr, ExprReplace *replace, void *context,
                         Error *error) {
  const Rewriter rewriter = {arena, replace, context, error};
  return rewrite_in_place(&rewriter, &expr) ? expr : NULL;
}

static bool bounds_equal(const Bound *a, const Bound *b) {
  return a->kind == b->kind && a->low_open == b->low_open && a->high_open == b->high_open &&
         expr_equal(a->low, b->low) && expr_equal(a->high, b->high);
}

bool expr_equal(const Expr *a, const Expr *b) {
  if (a == b || !a || !b)
    return a == b;
  if (a->kind != b->kind || a->size != b->size || a->count != b->count || a->quoted != b->quoted ||
      a->number != b->number || a->measure != b->measure || !span_equal(a->name, b->name) ||
      !bounds_equal(&a->bound, &b->bound))
    return false;
  for (size_t i = 0; i < a->count; i++)
    if (!expr_equal(a->operands[i], b->operands[i]))
      return false;
  return true;
}
