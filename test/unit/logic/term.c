// Compiled expressions, against values worked out by hand and against C's own operators.
#include "logic/term.h"
#include "check.h"
#include "core/buffer.h"
#include "logic/parser.h"

static Arena arena;
static Error error;
static int64_t integers[] = {-1, 2000000000, 1, 10, 20, 30};
static const double reals[] = {0.5};
static Valuation valuation = {.integers = integers, .reals = reals};

static const Term *resolve(const Scope *scope, const Expr *expr, Error *fault) {
  if (span_is(expr->name, "x") || span_is(expr->name, "big"))
    return term_variable(&arena, TYPE_INTEGER, span_is(expr->name, "big"));
  if (span_is(expr->name, "b"))
    return term_variable(&arena, TYPE_BOOLEAN, 2);
  if (span_is(expr->name, "a"))
    return term_array(&arena, TYPE_INTEGER, 3, 3);
  if (span_is(expr->name, "clock"))
    return term_variable(&arena, TYPE_REAL, 0);
  if (span_is(expr->name, "circle"))
    return term_compile(scope, expr, fault);
  term_unknown(expr, fault);
  return NULL;
}

static const Term *compile(Dialect dialect, const char *text) {
  const Scope scope = {.arena = &arena,
                       .resolve = resolve,
                       .lenient = dialect == DIALECT_TCHECKER,
                       .narrow = dialect != DIALECT_QUERY};
  const Expr *const expr = parse_text(&arena, span_of(text), dialect, "m", 7, &error);
  return expr ? term_compile(&scope, expr, &error) : NULL;
}

static void gives(Dialect dialect, const char *text, Type type, double value) {
  const Term *const term = compile(dialect, text);
  CHECKF(term && term->type == type && term_number(term, &valuation) == value &&
             valuation_check(&valuation, &error),
         "%s is not %g (%s)", text, value, error.message);
}

static void fails(Dialect dialect, const char *text, const char *message) {
  const Term *const term = compile(dialect, text);
  if (term)
    term_number(term, &valuation);
  CHECKF((!term || !valuation_check(&valuation, &error)) && strcmp(error.message, message) == 0,
         "%s: %s", text, error.message);
}

static void prism_meanings(void) {
  gives(DIALECT_PRISM, "7/2", TYPE_REAL, 3.5);
  gives(DIALECT_PRISM, "mod(x, 4)", TYPE_INTEGER, 3);
  gives(DIALECT_PRISM, "!x=1", TYPE_BOOLEAN, 1);
  gives(DIALECT_PRISM, "pow(2, 10) + floor(-clock) + ceil(clock) + round(-1.5)", TYPE_INTEGER,
        1023);
  gives(DIALECT_PRISM, "log(4, 2) * min(3, clock, 2)", TYPE_REAL, 1);
  gives(DIALECT_PRISM, "(b => x > 0) <=> false", TYPE_BOOLEAN, 1);
  gives(DIALECT_PRISM, "b ? x : mod(1, 0)", TYPE_INTEGER, -1);
  gives(DIALECT_PRISM, "true ? x : 0.5", TYPE_REAL, -1);
  gives(DIALECT_PRISM, "b | big * big > 0", TYPE_BOOLEAN, 1);
}

static void c_meanings(void) {
  gives(DIALECT_TCHECKER, "-7 / 2 * 10 + -7 % 2", TYPE_INTEGER, -31);
  gives(DIALECT_TCHECKER, "a[x + 3] + a[0] + (x && b)", TYPE_INTEGER, 41);
  gives(DIALECT_QUERY, "big + big + x", TYPE_INTEGER, 3999999999);
}

static void faults(void) {
  fails(DIALECT_PRISM, "big + big", "m:7: integer overflow in big + big");
  fails(DIALECT_PRISM, "floor(1/0)", "m:7: integer overflow in floor(1/0)");
  fails(DIALECT_PRISM, "1 + mod(2, x + 1)", "m:7: division by zero in mod(2, x + 1)");
  fails(DIALECT_PRISM, "2^x", "m:7: negative power of an integer in 2^x");
  fails(DIALECT_TCHECKER, "a[x]", "m:7: index out of range in a[x]");
  fails(DIALECT_PRISM, "1 & true", "m:7: \"1\" is an integer, where a condition is needed");
  fails(DIALECT_PRISM, "flor(x)", "m:7: unknown function \"flor\"; did you mean \"floor\"?");
  fails(DIALECT_PRISM, "circle",
        "m:7: \"circle\" is defined in terms of itself, or nested too deep");
}

static void range_tests_agree_with_c(void) {
  static const char *const operators[] = {"<", "<=", ">", ">=", "=", "!="};
  for (size_t i = 0; i < 2 * LENGTH(operators); i++)
    for (int halves = -5; halves <= 5; halves++)
      for (integers[0] = -4; integers[0] <= 4; integers[0]++) {
        const double x = (double)integers[0], limit = halves / 2.0;
        const double a = i % 2 ? limit : x, b = i % 2 ? x : limit;
        const bool expected[] = {(a < b), a <= b, (a > b), a >= b, a == b, a != b};
        Buffer text = {0};
        if (i % 2)
          buffer_printf(&text, "%g %s x", limit, operators[i / 2]);
        else
          buffer_printf(&text, "x %s %g", operators[i / 2], limit);
        const bool truth = expected[i / 2];
        gives(DIALECT_PRISM, buffer_string(&text), TYPE_BOOLEAN, truth);
        buffer_free(&text);
      }
}

int main(void) {
  RUN(prism_meanings);
  RUN(c_meanings);
  RUN(faults);
  RUN(range_tests_agree_with_c);
  arena_free(&arena);
  return checks_done();
}
