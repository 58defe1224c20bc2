#include "model/clock_cuts.h"

#include "model/clock_terms.h"
#include "model/probe.h"

typedef struct {
  const Context *context;
  Scope scope;
  Constraints *found;
  Error *error;
} Finder;

static uint32_t clock_of(const Term *term) { return term ? term->slot : ROY_NONE; }
static bool is_fixed(const Term *clock) { return !clock || clock->kind == TERM_REAL; }

// A bound that depends on variables is cut at every value that it may take.
static bool add_comparison(Finder *finder, TermKind kind, ClockComparison comparison) {
  const Term *const bound = comparison.bound;
  if (!is_fixed(comparison.clock) || !is_fixed(comparison.minus) ||
      (bound && bound->type == TYPE_REAL && bound->kind != TERM_CONSTANT))
    return false;
  Range range = bound ? term_range(finder->context, bound) : (Range){0, 0};
  range = comparison.negated ? range_negated(range) : range;
  if (!(range.high - range.low < MOST_CUTS))
    return false;
  for (int step = 0; step <= (int)(range.high - range.low); step++) {
    RoyConstraint cut = {clock_of(comparison.clock), clock_of(comparison.minus), range.low + step};
    if (kind != TERM_LESS)
      PUSH(*finder->found, cut);
    cut.strict = true;
    if (kind != TERM_AT_MOST)
      PUSH(*finder->found, cut);
  }
  return true;
}

static bool find_in_term(Finder *finder, const Term *term) {
  ClockComparison comparison;
  if (!term_reads_clock(term))
    return true;
  if (term->kind >= TERM_EQUAL && term->kind <= TERM_AT_MOST &&
      clock_comparison(&term->operands[0], &term->operands[1], &comparison))
    return add_comparison(finder, term->kind, comparison);
  if (term->kind == TERM_REAL || (term->kind == TERM_ELEMENT && term->type == TYPE_REAL))
    return false;
  for (size_t i = 0; i < term->count; i++)
    if (!find_in_term(finder, &term->operands[i]))
      return false;
  return true;
}

// What is no term by itself, such as EF p or sup(n), is looked into.
static bool find_in_expr(Finder *finder, const Expr *expr) {
  Error ignored;
  const Term *const term = expr->temporal ? NULL : term_compile(&finder->scope, expr, &ignored);
  if (term)
    return find_in_term(finder, term) ||
           FAIL(finder->error,
                "a clock, or a difference of two, can only be compared with a constant or an "
                "integer of a small range, unlike in %.*s",
                EXPR_ARGS(expr));
  for (size_t i = 0; i < expr->count; i++)
    if (!find_in_expr(finder, expr->operands[i]))
      return false;
  return true;
}

bool clock_cuts(const Model *model, const Expr *expr, Constraints *found, Error *error) {
  Arena arena = {0};
  Finder finder = {model->context, model_scope(model, &arena), found, error};
  const bool ok = find_in_expr(&finder, expr);
  arena_free(&arena);
  return ok;
}
