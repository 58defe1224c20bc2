#include "logic/term/functions.h"

#include <math.h>

// PRISM rounds halves upwards, also below zero.
static double round_half_up(double x) { return x - floor(x) >= 0.5 ? floor(x) + 1 : floor(x); }

static const Function functions[] = {{"min", 2, SIZE_MAX, TERM_MIN, GIVES_OPERANDS_TYPE},
                                     {"max", 2, SIZE_MAX, TERM_MAX, GIVES_OPERANDS_TYPE},
                                     {"pow", 2, 2, TERM_POWER, GIVES_OPERANDS_TYPE},
                                     {"mod", 2, 2, TERM_MODULO, GIVES_OPERANDS_TYPE},
                                     {"hypot", 2, SIZE_MAX, TERM_HYPOT, GIVES_REAL},
                                     {"abs", 1, 1, TERM_FUNCTION, GIVES_OPERANDS_TYPE, fabs},
                                     {"floor", 1, 1, TERM_FUNCTION, GIVES_INTEGER, floor},
                                     {"ceil", 1, 1, TERM_FUNCTION, GIVES_INTEGER, ceil},
                                     {"round", 1, 1, TERM_FUNCTION, GIVES_INTEGER, round_half_up},
                                     {"log", 1, 2, TERM_FUNCTION, GIVES_REAL, log},
                                     {"sqrt", 1, 1, TERM_FUNCTION, GIVES_REAL, sqrt},
                                     {"exp", 1, 1, TERM_FUNCTION, GIVES_REAL, exp},
                                     {"sin", 1, 1, TERM_FUNCTION, GIVES_REAL, sin},
                                     {"cos", 1, 1, TERM_FUNCTION, GIVES_REAL, cos},
                                     {"tan", 1, 1, TERM_FUNCTION, GIVES_REAL, tan}};

const Function *function_find(Span name) {
  for (size_t i = 0; i < LENGTH(functions); i++)
    if (span_is(name, functions[i].name))
      return &functions[i];
  return NULL;
}

bool term_is_function(Span name) { return function_find(name) != NULL; }

void term_unknown(const Expr *expr, Error *error) {
  if (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX) {
    error_set(error, "unknown %s \"%.*s\"", expr->kind == EXPR_NAME ? "name" : "array",
              SPAN_ARGS(expr->name));
  } else if (expr->kind != EXPR_CALL) {
    error_set(error, "\"%.*s\" cannot stand here", EXPR_ARGS(expr));
  } else if (term_is_function(expr->name)) {
    error_set(error, "%.*s needs two arguments or more", SPAN_ARGS(expr->name));
  } else {
    Suggestion suggestion = {.wrong = expr->name};
    for (size_t i = 0; i < LENGTH(functions); i++)
      suggestion_consider(&suggestion, span_of(functions[i].name));
    error_set(error, "unknown function \"%.*s\"", SPAN_ARGS(expr->name));
    error_suggest(error, &suggestion);
  }
}
