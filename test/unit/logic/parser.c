// The grammar: each text must give the same tree as its fully parenthesised form.
#include "logic/parser.h"
#include "check.h"
#include "core/buffer.h"

static Arena arena;
static Error error;

static const Expr *parse(Dialect dialect, const char *text) {
  return parse_text(&arena, span_of(text), dialect, NULL, 1, &error);
}

static const Expr *body(const Expr *expr) {
  if (expr && expr_is_call(expr, "seq"))
    return expr_sequence(&arena, expr, &error);
  return expr && expr->measure ? expr->operands[0] : expr;
}

static void same(Dialect dialect, const char *text, const char *meaning) {
  const Expr *const a = body(parse(dialect, text)), *const b = body(parse(dialect, meaning));
  CHECKF(a && b, "%s: %s", text, error.message);
  CHECKF(expr_equal(a, b), "%s is not %s", text, meaning);
}

static void refused(Dialect dialect, const char *text, const char *part) {
  CHECKF(!parse(dialect, text) && strstr(error.message, part), "%s: %s", text, error.message);
}

static void precedence(void) {
  same(DIALECT_TRACE, "x - 10 + 10 == 25", "((x - 10) + 10) = 25");
  same(DIALECT_TRACE, "a || b && !c -> d -> e", "(a | (b & (!c))) => (d => e)");
  same(DIALECT_TRACE, "F(a) && b", "(F a) && b");
  same(DIALECT_TRACE, "G F x > 0", "G(F(x > 0))");
  same(DIALECT_TRACE, "F (x + 1) * 2 > 0", "F(((x + 1) * 2) > 0)");
  same(DIALECT_TRACE, "p -> x > 0 U !q U r", "p -> ((x > 0) U ((!q) U r))");
  same(DIALECT_TRACE, "0 < x <= 5", "(0 < x) && (x <= 5)");
  same(DIALECT_TRACE, "x'' < -1 # falls", "diff(diff(x)) < (-1)");
  same(DIALECT_PRISM, "!x=1 & y<2 = b ? 1 : c ? 2 : 3",
       "((!(x=1)) & ((y<2) = b)) ? 1 : (c ? 2 : 3)");
  same(DIALECT_PRISM, "-2^2 + func(max, a, b)", "((-2)^2) + max(a, b)");
  same(DIALECT_TCHECKER, "(if a[i] then 1 else 2)", "a[i] ? 1 : 2");
}

static void ambiguity_is_refused(void) {
  static const char *const texts[] = {"F a && b",   "F !(a) || b", "G F(a) -> b", "F a U b",
                                      "a && b U c", "a U b || c",  "-x^2 > 0",    "F(a) == true",
                                      "2^3^2 > x",  "a -> b <-> c"};
  for (size_t i = 0; i < LENGTH(texts); i++)
    refused(DIALECT_TRACE, texts[i], "needs parentheses");
  refused(DIALECT_QUERY, "EF a && b", "needs parentheses");
}

static void letters_are_names_where_names_can_stand(void) {
  same(DIALECT_TRACE, "G(X > 0 && F - Y < H)", "G(`X` > 0 && `F` - `Y` < `H`)");
  same(DIALECT_TRACE, "X X > 0", "X(`X` > 0)");
  same(DIALECT_TRACE, "X U Y", "`X` U `Y`");
  same(DIALECT_TRACE, "F U > S", "F(`U` > `S`)");
  same(DIALECT_TRACE, "G S[0,1] H", "`G` S[0,1] `H`");
  same(DIALECT_TRACE, "F <= 5 && G' > 0", "(`F` <= 5) && (diff(`G`) > 0)");
  same(DIALECT_TRACE, "max(X where F)", "max(`X` where `F`)");
  same(DIALECT_QUERY, "AG(P >= p[2] & E[1] = K + S)", "AG(`P` >= p[2] & `E`[1] = `K` + `S`)");
  same(DIALECT_QUERY, "P=? [ X=1 U<=5 F=2 ]", "P=? [ (`X`=1) U<=5 (`F`=2) ]");
}

static void sequences(void) {
  same(DIALECT_TRACE, "seq(p, q)", "F(p && X(F(q)))");
  same(DIALECT_TRACE, "seq(p, !q, r)", "F(p && X((!q) U r))");
  same(DIALECT_TRACE, "seq(!p, q, !r)", "(!p) U (q && X(G(!r)))");
}

static void queries(void) {
  same(DIALECT_QUERY, "EF[0,10] p", "E(F[0,10](p))");
  same(DIALECT_QUERY, "A(p && q U r)", "A [ (p & q) U r ]");
  same(DIALECT_QUERY, "P=? [ F s=4 & z/N<0.1 ]", "P>=p[F((s=4) & ((z/N)<0.1))]");
  same(DIALECT_QUERY, "P=? [ F<=T (a) | b ]", "Pmax=? [ F<=(T) (a | b) ]");
  same(DIALECT_QUERY, "P=? [ !\"a\" & b U>=2*T c ]", "P=? [ ((!\"a\") & b) U[2*T,inf] c ]");

  const Expr *expr = parse(DIALECT_QUERY, "<<p1,2>> R{\"cost\"}min<5 [ C<=t ]");
  REQUIRE(expr && expr->kind == EXPR_REWARD && expr->operands[0]->kind == EXPR_CUMULATIVE);
  CHECK(expr->measure->optimum == OPTIMUM_MIN && expr->measure->comparison == EXPR_LESS);
  CHECK(expr->measure->player_count == 2 && span_is(expr->measure->reward->name, "cost"));
  expr = parse(DIALECT_QUERY, "filter(max, 1 - R=? [ S ], \"init\")");
  CHECK(expr && expr->kind == EXPR_FILTER && expr->count == 2 && expr->operands[1]->quoted);
  expr = parse(DIALECT_QUERY, "S>0.5 [ pump1.running {\"init\"}{min} ]");
  CHECK(expr && span_is(expr->name, "min") && expr->operands[0]->kind == EXPR_STEADY);
}

static void stops_where_a_larger_grammar_goes_on(void) {
  Lexer lexer = lexer_start(span_of("0..N // size\n x<1 -> .5:(x'=F)"), DIALECT_PRISM, "m.pm", 1);
  CHECK(parse_expression(&arena, &lexer, &error) && lexer_accept(&lexer, ".."));
  CHECK(parse_expression(&arena, &lexer, &error) && lexer.token.line == 2);
  CHECK(parse_expression(&arena, &lexer, &error) && lexer_accept(&lexer, "->"));
  CHECK(parse_expression(&arena, &lexer, &error) && lexer_accept(&lexer, ":"));
  CHECK(!parse_expression(&arena, &lexer, &error));
  CHECK(strcmp(error.message, "m.pm:2: expected \")\", found \"'\"") == 0);
}

static void repeated(const char *piece, size_t count, const char *part) {
  Buffer text = {0};
  for (size_t i = 0; i < count; i++)
    buffer_add_text(&text, piece);
  buffer_add_char(&text, 'x');
  refused(DIALECT_QUERY, buffer_string(&text), part);
  buffer_free(&text);
}

static void limits(void) {
  static const char *const nesting[] = {"(", "!", "-", "G ", "a U ", "a -> ", "min(", "P>(", "E["};
  for (size_t i = 0; i < LENGTH(nesting); i++)
    repeated(nesting[i], 5000, "nested more than");
  repeated("x+", 20000, "operators deep");
}

int main(void) {
  RUN(precedence);
  RUN(ambiguity_is_refused);
  RUN(letters_are_names_where_names_can_stand);
  RUN(sequences);
  RUN(queries);
  RUN(stops_where_a_larger_grammar_goes_on);
  RUN(limits);
  arena_free(&arena);
  return checks_done();
}
