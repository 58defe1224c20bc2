// The first byte picks the dialect. What compiles is run on a few states.
#include "fuzz.h"
#include "logic/monitor.h"
#include "logic/parser.h"

static const Term *resolve(const Scope *scope, const Expr *expr, Error *error) {
  if (expr->kind == EXPR_INDEX)
    return term_array(scope->arena, TYPE_INTEGER, 0, 3);
  if (expr->kind == EXPR_NAME && expr->name.length)
    return term_variable(scope->arena, (Type)((unsigned char)expr->name.text[0] % 3), 1);
  term_unknown(expr, error);
  return NULL;
}

static void run(const Formula *formula, Ending ending) {
  Monitor *const monitor = monitor_new(formula);
  for (int step = 0; step < 12; step++) {
    const int64_t integers[] = {INT64_MIN, step % 3 - 1, INT64_MAX};
    const double reals[] = {0, step * 0.5};
    Valuation valuation = {integers, reals};
    Error error;
    monitor_step(monitor, step - step % 2, &valuation);
    valuation_check(&valuation, &error);
  }
  if (monitor_finish(monitor, ending) == VERDICT_UNDECIDED && ending != ENDING_CUT)
    abort();
  monitor_free(monitor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0)
    return 0;
  const unsigned choice = data[0];
  Arena arena = {0};
  Error error;
  const Scope scope = {&arena, resolve, .lenient = choice & 4, .narrow = choice & 8};
  const Expr *const expr = parse_text(&arena, (Span){(const char *)data + 1, size - 1},
                                      (Dialect)(choice % 4), "input", 1, &error);
  const Formula *const formula =
      expr ? formula_compile(&scope, expr, (FormulaOptions){.signal = choice & 16}, &error) : NULL;
  if (formula)
    run(formula, (Ending)(choice / 32 % 3));
  arena_free(&arena);
  return 0;
}
