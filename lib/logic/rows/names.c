#include "logic/rows/names.h"

#include "logic/rows/exact.h"

bool definitions_add(Definitions *definitions, Span name, Definition definition) {
  if (names_add(&definitions->names, name) < definitions->meanings.count)
    return false;
  PUSH(definitions->meanings, definition);
  return true;
}

void definitions_free(Definitions *definitions) {
  names_free(&definitions->names);
  free(definitions->meanings.items);
}

typedef struct {
  Arena *arena;
  const Definitions *definitions;
} Settler;

static const Expr zero = {.kind = EXPR_REAL, .depth = 1, .size = 1};

static bool is_column(const Expr *expr) {
  return expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX;
}

bool expr_is_condition(const Expr *expr) {
  if (expr->kind == EXPR_CHOICE)
    return expr_is_condition(expr->operands[1]);
  return expr->kind == EXPR_BOOLEAN || expr->kind >= EXPR_EQUAL || expr_is_call(expr, "in") ||
         expr_is_call(expr, "seq") || expr_is_call(expr, CALL_TRUTH) ||
         expr_is_call(expr, CALL_SAME_TEXT);
}

static const Definition *definition_of(const Settler *settler, const Expr *expr) {
  if (expr->kind != EXPR_NAME)
    return NULL;
  const size_t index = names_find(&settler->definitions->names, expr->name);
  return index == NAME_ABSENT ? NULL : &settler->definitions->meanings.items[index];
}

static const Expr *call(Arena *arena, const char *name, const Expr *origin,
                        const Expr *const *operands, size_t count, Error *error) {
  const Expr shape = {.kind = EXPR_CALL,
                      .name = span_of(name),
                      .count = count,
                      .operands = operands,
                      .source = origin->source,
                      .file = origin->file,
                      .line = origin->line};
  return expr_make(arena, &shape, error);
}

static const Expr *settle_operand(const Settler *settler, const Expr *expr, bool as_condition,
                                  Error *error) {
  if (!expr)
    return NULL;
  const Definition *const definition = definition_of(settler, expr);
  if (definition && (as_condition || !definition->is_formula))
    expr = definition->expr;
  return as_condition && is_column(expr) ? call(settler->arena, CALL_TRUTH, expr, &expr, 1, error)
                                         : expr;
}

static bool stands_for_condition(const Settler *settler, const Expr *expr) {
  const Definition *const definition = definition_of(settler, expr);
  return expr_is_condition(definition && !definition->is_formula ? definition->expr : expr);
}

static bool names_formula(const Settler *settler, const Expr *expr) {
  const Definition *const definition = definition_of(settler, expr);
  return definition && definition->is_formula;
}

static bool are_conditions(const Settler *settler, const Expr *const *pair) {
  return stands_for_condition(settler, pair[0]) || stands_for_condition(settler, pair[1]) ||
         (names_formula(settler, pair[0]) && names_formula(settler, pair[1]));
}

static bool is_equality(const Expr *expr) {
  return expr->kind == EXPR_EQUAL || expr->kind == EXPR_UNEQUAL;
}

static bool takes_condition(const Settler *settler, const Expr *expr, size_t operand) {
  if (is_equality(expr))
    return are_conditions(settler, expr->operands);
  if (expr->kind == EXPR_CHOICE)
    return operand == 0 || are_conditions(settler, expr->operands + 1);
  if (expr->kind == EXPR_WHERE || expr_is_call(expr, "covered"))
    return operand == 1;
  return expr->kind >= EXPR_NOT || expr_is_call(expr, "seq") || expr_is_call(expr, "count");
}

static bool is_text(const Expr *expr) {
  return expr->kind == EXPR_STRING || expr_is_call(expr, "text");
}

static const Expr *settle_equality(Arena *arena, const Expr *expr, Error *error) {
  const Expr *const left = expr->operands[0], *const right = expr->operands[1];
  const Expr *same;
  if (expr->temporal) {
    same = expr_binary(arena, EXPR_IFF, expr, left, right, error);
  } else if (is_text(left) || is_text(right)) {
    same = call(arena, CALL_SAME_TEXT, expr, expr->operands, 2, error);
  } else if (is_column(left) && is_column(right)) {
    const Expr *const gap = call(arena, CALL_CELLS_DIFFER, expr, expr->operands, 2, error);
    return expr_binary(arena, expr->kind, expr, gap, &zero, error);
  } else {
    return expr;
  }
  return expr->kind == EXPR_EQUAL
             ? same
             : expr_unary(arena, EXPR_NOT, expr, expr_inverted(arena, same), error);
}

// Not inlined, or each level of a deep formula would carry the sum on the stack.
__attribute__((noinline)) static const Expr *settle_times(const Settler *settler, const Expr *expr,
                                                          Error *error) {
  const bool compares = expr_is_comparison(expr);
  if (!compares && expr->kind != EXPR_ADD && expr->kind != EXPR_SUBTRACT)
    return expr;
  Expr shape = *expr;
  shape.kind = compares ? EXPR_SUBTRACT : expr->kind;
  ExactSum sum;
  if (!exact_sum_of(&shape, &sum) || !exact_sum_is_needed(&sum, settler->definitions->time_name))
    return expr;
  const Expr *const rounded = expr_make(settler->arena, &shape, error);
  const Expr *const exact = call(settler->arena, CALL_EXACT, expr, &rounded, 1, error);
  return compares ? expr_binary(settler->arena, expr->kind, expr, exact, &zero, error) : exact;
}

static const Expr *settle(void *context, const Expr *expr, Error *error) {
  const Settler *const settler = context;
  if (expr->count == 0)
    return expr;
  const Expr **const operands =
      arena_copy(settler->arena, expr->operands, expr->count * sizeof *operands);
  const bool names_area = expr_is_call(expr, "in") || expr_is_call(expr, "covered");
  for (size_t i = names_area; i < expr->count; i++)
    operands[i] = settle_operand(settler, operands[i], takes_condition(settler, expr, i), error);
  Expr shape = *expr;
  shape.operands = operands;
  shape.bound.low = settle_operand(settler, expr->bound.low, false, error);
  shape.bound.high = settle_operand(settler, expr->bound.high, false, error);
  const Expr *settled = expr_make(settler->arena, &shape, error);
  if (settled && is_equality(settled))
    settled = settle_equality(settler->arena, settled, error);
  return settled ? settle_times(settler, settled, error) : NULL;
}

const Expr *names_settle(Arena *arena, const Definitions *definitions, const Expr *expr,
                         bool as_condition, Error *error) {
  Settler settler = {arena, definitions};
  return settle_operand(&settler, expr_rewrite(arena, expr, settle, &settler, error), as_condition,
                        error);
}
