// From syntax trees to terms: names and types.
#include "logic/term/fold.h"
#include "logic/term/functions.h"

#include <math.h>

enum { MAX_STEPS = 4 * EXPR_MAX_SIZE, MAX_DEPTH = 3000, DEPTH_OF_A_DEFINITION = 4 };

typedef ARRAY(Term) Terms;

static bool compile(const Scope *scope, const Expr *expr, Term *term, Error *error);

static Term operation(const Scope *scope, const Expr *expr, TermKind kind, Type type,
                      const Term *operands, size_t count) {
  const int64_t wide = (int64_t)1 << 53;
  return (Term){.kind = kind,
                .type = type,
                .count = (uint32_t)count,
                .operands = operands,
                .low = scope->narrow ? INT32_MIN : -wide,
                .high = scope->narrow ? INT32_MAX : wide,
                .source = expr};
}

static Term folded(const Scope *scope, const Expr *expr, TermKind kind, Type type,
                   const Term *operands, size_t count) {
  return term_fold(scope->arena, operation(scope, expr, kind, type, operands, count));
}

static bool require(const Scope *scope, const Expr *expr, Type type, Term *term, Error *error) {
  if (term->type == type || (type == TYPE_REAL && term->type == TYPE_INTEGER))
    return true;
  if (scope->lenient && term->type == TYPE_BOOLEAN)
    return true;
  if (!scope->lenient || type != TYPE_BOOLEAN)
    return EXPR_FAIL(expr, error, "\"%.*s\" is %s, where %s is needed", EXPR_ARGS(expr),
                     type_name(term->type), type == TYPE_REAL ? "a number" : type_name(type));
  const Term operands[] = {*term, *term_constant(scope->arena, TYPE_INTEGER, 0)};
  *term = folded(scope, expr, TERM_UNEQUAL, TYPE_BOOLEAN, operands, 2);
  return true;
}

static bool compile_as(const Scope *scope, const Expr *expr, Type type, Term *term, Error *error) {
  return compile(scope, expr, term, error) && require(scope, expr, type, term, error);
}

static Type number_type(const Term *operands, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (operands[i].type == TYPE_REAL)
      return TYPE_REAL;
  return TYPE_INTEGER;
}

// The operands of a call, or of a whole chain such as a + b + c, which may be long.
static bool compile_operands(const Scope *scope, const Expr *expr, Type type, Terms *terms,
                             Error *error) {
  const bool chains = expr->kind == EXPR_ADD || expr->kind == EXPR_AND || expr->kind == EXPR_OR;
  ARRAY(const Expr *) reversed = {0};
  while (chains && expr->operands[0]->kind == expr->kind) {
    PUSH(reversed, expr->operands[1]);
    expr = expr->operands[0];
  }
  for (size_t i = expr->count; i-- > 0;)
    PUSH(reversed, expr->operands[i]);
  RESERVE(*terms, reversed.count);
  bool compiled = true;
  while (compiled && reversed.count)
    compiled = compile_as(scope, reversed.items[--reversed.count], type,
                          &terms->items[terms->count++], error);
  free(reversed.items);
  return compiled;
}

static Term logarithm_in_base(const Scope *scope, const Expr *expr, const Term *arguments) {
  Term logarithms[2];
  for (size_t i = 0; i < 2; i++) {
    Term shape = operation(scope, expr, TERM_FUNCTION, TYPE_REAL, &arguments[i], 1);
    shape.function = log;
    logarithms[i] = term_fold(scope->arena, shape);
  }
  return folded(scope, expr, TERM_DIVIDE, TYPE_REAL, logarithms, 2);
}

static bool compile_arithmetic(const Scope *scope, const Expr *expr, const Function *function,
                               Term *term, Error *error) {
  Terms terms = {0};
  const bool compiled = compile_operands(scope, expr, TYPE_REAL, &terms, error);
  if (compiled && function->function && terms.count == 2) {
    *term = logarithm_in_base(scope, expr, terms.items);
  } else if (compiled) {
    const Type type = scope->real || function->gives == GIVES_REAL ? TYPE_REAL
                      : function->gives == GIVES_INTEGER           ? TYPE_INTEGER
                                                         : number_type(terms.items, terms.count);
    Term shape = operation(scope, expr, function->kind, type, terms.items, terms.count);
    shape.function = function->function;
    *term = term_fold(scope->arena, shape);
  }
  free(terms.items);
  return compiled;
}

static bool compile_connective(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  Terms terms = {0};
  const bool compiled = compile_operands(scope, expr, TYPE_BOOLEAN, &terms, error);
  if (compiled && (expr->kind == EXPR_NOT || expr->kind == EXPR_IMPLIES))
    terms.items[0] = term_negated(scope->arena, terms.items[0]);
  const TermKind kind = expr->kind == EXPR_AND   ? TERM_AND
                        : expr->kind == EXPR_IFF ? TERM_EQUAL
                                                 : TERM_OR;
  if (compiled)
    *term = expr->kind == EXPR_NOT
                ? terms.items[0]
                : folded(scope, expr, kind, TYPE_BOOLEAN, terms.items, terms.count);
  free(terms.items);
  return compiled;
}

// Two conditions, or two numbers.
static bool compile_alike(const Scope *scope, const Expr *const *exprs, Term *terms, Error *error) {
  if (!compile(scope, exprs[0], &terms[0], error) || !compile(scope, exprs[1], &terms[1], error))
    return false;
  const Type type = terms[0].type == TYPE_BOOLEAN ? TYPE_BOOLEAN : TYPE_REAL;
  return scope->lenient || require(scope, exprs[1], type, &terms[1], error);
}

static bool compile_comparison(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  Term sides[2];
  const bool flipped = expr->kind == EXPR_GREATER || expr->kind == EXPR_AT_LEAST;
  const TermKind kind = expr->kind == EXPR_EQUAL                                ? TERM_EQUAL
                        : expr->kind == EXPR_UNEQUAL                            ? TERM_UNEQUAL
                        : expr->kind == EXPR_LESS || expr->kind == EXPR_GREATER ? TERM_LESS
                                                                                : TERM_AT_MOST;
  if (kind <= TERM_UNEQUAL
          ? !compile_alike(scope, expr->operands, sides, error)
          : !compile_as(scope, expr->operands[0], TYPE_REAL, &sides[flipped], error) ||
                !compile_as(scope, expr->operands[1], TYPE_REAL, &sides[!flipped], error))
    return false;
  *term = folded(scope, expr, kind, TYPE_BOOLEAN, sides, 2);
  return true;
}

static bool compile_choice(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  Term operands[3];
  if (!compile_as(scope, expr->operands[0], TYPE_BOOLEAN, &operands[0], error) ||
      !compile_alike(scope, expr->operands + 1, operands + 1, error))
    return false;
  const bool is_condition = operands[1].type == TYPE_BOOLEAN && operands[2].type == TYPE_BOOLEAN;
  const Type type = is_condition ? TYPE_BOOLEAN : number_type(operands + 1, 2);
  *term = folded(scope, expr, TERM_CHOICE, type, operands, 3);
  return true;
}

static bool compile_element(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  if (expr->kind != EXPR_INDEX)
    return EXPR_FAIL(expr, error, "the array \"%.*s\" needs an index", EXPR_ARGS(expr));
  Term index;
  if (!compile_as(scope, expr->operands[0], TYPE_INTEGER, &index, error))
    return false;
  Term shape = operation(scope, expr, TERM_ELEMENT, term->type, &index, 1);
  shape.slot = term->slot;
  shape.length = term->length;
  *term = term_fold(scope->arena, shape);
  return true;
}

static bool compile_resolved(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  Arena *const arena = scope->arena;
  const Term *meaning = NULL;
  arena->depth += DEPTH_OF_A_DEFINITION;
  arena->located = false;
  if (scope->resolve)
    meaning = scope->resolve(scope, expr, error);
  else
    term_unknown(expr, error);
  arena->depth -= DEPTH_OF_A_DEFINITION;
  if (!meaning) {
    if (!arena->located)
      expr_locate(expr, error);
    return false;
  }
  *term = *meaning;
  if (!term->source)
    term->source = expr;
  return term->kind != TERM_ARRAY || compile_element(scope, expr, term, error);
}

// min and max of one argument are the resolver's: on a trace they run over its rows.
static bool compile_call(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  const Function *const function = function_find(expr->name);
  if (!function || (expr->count == 1 && (function->kind == TERM_MIN || function->kind == TERM_MAX)))
    return compile_resolved(scope, expr, term, error);
  if (expr->count < function->least || expr->count > function->most)
    return EXPR_FAIL(expr, error, "%s does not take %zu argument%s", function->name, expr->count,
                     expr->count == 1 ? "" : "s");
  return compile_arithmetic(scope, expr, function, term, error);
}

static bool compile_node(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  static const Function operators[] = {[EXPR_NEGATE] = {.kind = TERM_NEGATE},
                                       [EXPR_ADD] = {.kind = TERM_ADD},
                                       [EXPR_SUBTRACT] = {.kind = TERM_SUBTRACT},
                                       [EXPR_MULTIPLY] = {.kind = TERM_MULTIPLY},
                                       [EXPR_DIVIDE] = {.kind = TERM_DIVIDE, .gives = GIVES_REAL},
                                       [EXPR_QUOTIENT] = {.kind = TERM_QUOTIENT},
                                       [EXPR_REMAINDER] = {.kind = TERM_REMAINDER},
                                       [EXPR_POWER] = {.kind = TERM_POWER}};
  static const Type literals[] = {
      [EXPR_BOOLEAN] = TYPE_BOOLEAN, [EXPR_INTEGER] = TYPE_INTEGER, [EXPR_REAL] = TYPE_REAL};
  if (expr->kind <= EXPR_REAL) {
    *term = *term_constant(scope->arena, literals[expr->kind], expr->number);
    term->source = expr;
    return true;
  }
  if (expr->kind == EXPR_CALL)
    return compile_call(scope, expr, term, error);
  if (expr->kind >= EXPR_NEGATE && expr->kind <= EXPR_POWER)
    return compile_arithmetic(scope, expr, &operators[expr->kind], term, error);
  if (expr_is_comparison(expr))
    return compile_comparison(scope, expr, term, error);
  if (expr->kind >= EXPR_NOT && expr->kind <= EXPR_IFF)
    return compile_connective(scope, expr, term, error);
  if (expr->kind == EXPR_CHOICE)
    return compile_choice(scope, expr, term, error);
  return compile_resolved(scope, expr, term, error);
}

static bool compile(const Scope *scope, const Expr *expr, Term *term, Error *error) {
  Arena *const arena = scope->arena;
  arena->steps = arena->depth ? arena->steps + 1 : 0;
  if (arena->depth > MAX_DEPTH)
    return EXPR_FAIL(expr, error, "\"%.*s\" is defined in terms of itself, or nested too deep",
                     EXPR_ARGS(expr));
  arena->depth++;
  const bool too_long = arena->steps > MAX_STEPS;
  const bool compiled = too_long || compile_node(scope, expr, term, error);
  arena->depth--;
  if (compiled && (too_long || term->size > EXPR_MAX_SIZE || term->depth > EXPR_MAX_DEPTH))
    return EXPR_FAIL(expr, error, "written out, the expression has more than %d parts",
                     EXPR_MAX_SIZE);
  return compiled;
}

static const Term *kept(const Scope *scope, bool compiled, const Term *term) {
  scope->arena->located = !compiled;
  return compiled ? arena_copy(scope->arena, term, sizeof *term) : NULL;
}

const Term *term_compile(const Scope *scope, const Expr *expr, Error *error) {
  Term term;
  return kept(scope, compile(scope, expr, &term, error), &term);
}

const Term *term_compile_as(const Scope *scope, const Expr *expr, Type type, Error *error) {
  Term term;
  return kept(scope, compile_as(scope, expr, type, &term, error), &term);
}

static bool reads_nothing(const Term *term) {
  if (term->count == 0 || term->kind == TERM_ELEMENT)
    return term->kind == TERM_CONSTANT;
  for (size_t i = 0; i < term->count; i++)
    if (!reads_nothing(&term->operands[i]))
      return false;
  return true;
}

bool term_compile_constant(const Scope *scope, const Expr *expr, Type type, double *value,
                           Error *error) {
  const Term *const term = term_compile_as(scope, expr, type, error);
  if (!term)
    return false;
  Valuation nothing = {0};
  const bool is_constant = reads_nothing(term);
  if (is_constant)
    *value = term_evaluate_number(term, &nothing);
  scope->arena->located = !is_constant || nothing.faulty;
  return is_constant ? valuation_check(&nothing, error)
                     : EXPR_FAIL(expr, error, "\"%.*s\" must be a constant", EXPR_ARGS(expr));
}
