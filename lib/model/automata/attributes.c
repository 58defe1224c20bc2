#include "model/automata/attributes.h"

#include "logic/parser.h"
#include "model/clock_terms.h"

typedef struct {
  Automata *automata;
  Context *context;
  Lexer *lexer;
  Error *error;
  Scope scope;
  Names local_names;
  ARRAY(Declared) locals;
  size_t depth;
} Compiler;

static const Declared *find_local(const Compiler *compiler, Span name) {
  const size_t index = names_find(&compiler->local_names, name);
  return index == NAME_ABSENT ? NULL : &compiler->locals.items[index];
}

static const Term *resolve(const Scope *scope, const Expr *expr, Error *error) {
  const Compiler *const compiler = scope->context;
  if (expr->kind != EXPR_NAME && expr->kind != EXPR_INDEX) {
    term_unknown(expr, error);
    return NULL;
  }
  const Declared *const local = find_local(compiler, expr->name);
  if (local)
    return automata_term_of(local, scope->arena, expr);
  const Term *const term = automata_declared_term(compiler->automata, scope->arena, expr);
  if (!term) {
    error_set(error, "no integer or clock \"%.*s\" has been declared", SPAN_ARGS(expr->name));
    names_suggest(&compiler->automata->declared_names, expr->name, error);
  }
  return term;
}

static void start(Compiler *compiler, Automata *automata, Lexer *lexer, Error *error) {
  *compiler = (Compiler){.automata = automata, .lexer = lexer, .error = error};
  compiler->scope = (Scope){&automata->arena, resolve, compiler, .lenient = true, .narrow = true};
}

static const Expr *parse(Compiler *compiler) {
  return parse_expression(&compiler->automata->arena, compiler->lexer, compiler->error);
}

static bool expect_end(const Compiler *compiler, const char *wanted) {
  if (compiler->lexer->token.kind == TOKEN_END)
    return true;
  lexer_unexpected(compiler->lexer, wanted, compiler->error);
  return false;
}

// ---- Guards

static const char *const CLOCK_RULE =
    "clocks may only be compared with an integer, as in x <= 3 && x - y > n";

static ExprKind opposite(ExprKind kind) {
  static const ExprKind opposites[] = {EXPR_UNEQUAL, EXPR_EQUAL,   EXPR_AT_LEAST,
                                       EXPR_GREATER, EXPR_AT_MOST, EXPR_LESS};
  return opposites[kind - EXPR_EQUAL];
}

static bool add_clock_tests(Compiler *compiler, const Expr *expr) {
  bool negated = false;
  for (; expr->kind == EXPR_NOT; expr = expr->operands[0])
    negated = !negated;
  if (!expr_is_comparison(expr))
    return EXPR_FAIL(expr, compiler->error, "%.*s: %s", EXPR_ARGS(expr), CLOCK_RULE);
  const ExprKind kind = negated ? opposite(expr->kind) : expr->kind;
  const Term *const left = term_compile(&compiler->scope, expr->operands[0], compiler->error);
  const Term *const right =
      left ? term_compile(&compiler->scope, expr->operands[1], compiler->error) : NULL;
  if (!right)
    return false;
  ClockComparison found;
  if (kind == EXPR_UNEQUAL || !clock_comparison(left, right, &found) ||
      (found.bound && found.bound->type == TYPE_REAL))
    return EXPR_FAIL(expr, compiler->error, "%.*s: %s", EXPR_ARGS(expr), CLOCK_RULE);
  const Term *const bound =
      found.bound ? found.bound : term_constant(compiler->scope.arena, TYPE_INTEGER, 0);
  const bool strict = kind == EXPR_LESS || kind == EXPR_GREATER;
  if (kind != EXPR_GREATER && kind != EXPR_AT_LEAST)
    PUSH(compiler->automata->tests,
         (ClockTest){found.clock, found.minus, bound, found.negated, strict});
  if (kind != EXPR_LESS && kind != EXPR_AT_MOST)
    PUSH(compiler->automata->tests,
         (ClockTest){found.minus, found.clock, bound, !found.negated, strict});
  return true;
}

// Conjuncts without clocks gather in *condition.
static bool add_conjuncts(Compiler *compiler, const Expr *expr, const Expr **condition) {
  if (expr->kind == EXPR_AND)
    return add_conjuncts(compiler, expr->operands[0], condition) &&
           add_conjuncts(compiler, expr->operands[1], condition);
  const Term *const term = term_compile(&compiler->scope, expr, compiler->error);
  if (!term)
    return false;
  if (term_reads_clock(term))
    return add_clock_tests(compiler, expr);
  *condition = *condition ? expr_binary(compiler->scope.arena, EXPR_AND, expr, *condition, expr,
                                        compiler->error)
                          : expr;
  return *condition != NULL;
}

bool attribute_read_guard(Automata *automata, Lexer *lexer, Guard *guard, Error *error) {
  if (lexer->token.kind == TOKEN_END)
    return true;
  Compiler compiler;
  start(&compiler, automata, lexer, error);
  const Expr *const expr = parse(&compiler);
  if (!expr || !expect_end(&compiler, "\"&&\" or the end of the condition") ||
      !add_conjuncts(&compiler, expr, &guard->source))
    return false;
  guard->tests.end = (uint32_t)automata->tests.count;
  if (guard->source)
    guard->condition = term_compile_as(&compiler.scope, guard->source, TYPE_BOOLEAN, error);
  return !guard->source || guard->condition;
}

// ---- Statements

static const Term *compile_clockless(Compiler *compiler, Type type, const char *otherwise) {
  const Expr *const expr = parse(compiler);
  const Term *const term = expr ? term_compile(&compiler->scope, expr, compiler->error) : NULL;
  if (term && term_reads_clock(term)) {
    (void)EXPR_FAIL(expr, compiler->error, "%.*s: %s", EXPR_ARGS(expr), otherwise);
    return NULL;
  }
  return term ? term_compile_as(&compiler->scope, expr, type, compiler->error) : NULL;
}

static const Term *compile_value(Compiler *compiler) {
  return compile_clockless(compiler, TYPE_INTEGER, "assigning from a clock is not supported");
}

static uint32_t order_count(const Compiler *compiler) {
  return (uint32_t)compiler->automata->orders.count;
}

static void add_order(Compiler *compiler, Order order) {
  order.middle = order.end = order_count(compiler) + 1;
  PUSH(compiler->automata->orders, order);
}

static bool read_assignment(Compiler *compiler) {
  const Expr *const name = parse(compiler);
  if (!name)
    return false;
  if (name->kind != EXPR_NAME && name->kind != EXPR_INDEX)
    return EXPR_FAIL(name, compiler->error, "%.*s is not an assignment", EXPR_ARGS(name));
  const Term *const target = term_compile(&compiler->scope, name, compiler->error);
  if (!target || !lexer_expect(compiler->lexer, "=", compiler->error))
    return false;
  const Term *const value = compile_value(compiler);
  if (!value)
    return false;
  const Automata *const automata = compiler->automata;
  const Declared *declared = find_local(compiler, name->name);
  if (!declared)
    declared = &automata->declared.items[names_find(&automata->declared_names, name->name)];
  add_order(compiler, (Order){declared->type == TYPE_REAL ? ORDER_RESET : ORDER_ASSIGN, target,
                              value, declared->low, declared->high});
  return true;
}

// A local is a hidden variable that is 0 between steps, so it takes no room in a stored state.
static bool declare_local(Compiler *compiler, Span name, double length) {
  Context *const context = compiler->context;
  if (find_local(compiler, name) ||
      names_find(&compiler->automata->declared_names, name) != NAME_ABSENT)
    return LEXER_FAIL(compiler->lexer, compiler->error, "\"%.*s\" is declared twice",
                      SPAN_ARGS(name));
  if (length < 1 || length + (double)context->variables.count > AUTOMATA_MOST_VARIABLES)
    return LEXER_FAIL(compiler->lexer, compiler->error,
                      "an array needs an element, and a system may have %d integers",
                      AUTOMATA_MOST_VARIABLES);
  const Declared local = {TYPE_INTEGER, (uint32_t)context->variables.count, (uint32_t)length,
                          INT32_MIN, INT32_MAX};
  for (uint32_t i = 0; i < local.length; i++)
    context_hidden_variable(context, 0, 0);
  names_add(&compiler->local_names, name);
  PUSH(compiler->locals, local);
  add_order(compiler, (Order){ORDER_CLEAR, .low = local.slot, .high = local.slot + local.length});
  return true;
}

static bool read_local(Compiler *compiler) {
  Lexer *const lexer = compiler->lexer;
  Span name;
  if (!lexer_expect_kind(lexer, TOKEN_NAME, "a variable's name", &name, compiler->error))
    return false;
  if (lexer_accept(lexer, "[")) {
    const Expr *const size = parse(compiler);
    double length;
    return size &&
           term_compile_constant(&compiler->scope, size, TYPE_INTEGER, &length, compiler->error) &&
           lexer_expect(lexer, "]", compiler->error) && declare_local(compiler, name, length);
  }
  if (!lexer_accept(lexer, "="))
    return declare_local(compiler, name, 1);
  const Term *const value = compile_value(compiler);
  if (!value || !declare_local(compiler, name, 1))
    return false;
  const Term *const target =
      term_variable(compiler->scope.arena, TYPE_INTEGER, find_local(compiler, name)->slot);
  add_order(compiler, (Order){ORDER_ASSIGN, target, value, INT32_MIN, INT32_MAX});
  return true;
}

static bool read_sequence(Compiler *compiler);

static bool read_compound(Compiler *compiler, OrderKind kind, const char *opening) {
  Lexer *const lexer = compiler->lexer;
  if (++compiler->depth > PARSER_MAX_NESTING)
    return LEXER_FAIL(lexer, compiler->error, "statements are nested more than %d deep",
                      PARSER_MAX_NESTING);
  const Term *const condition =
      compile_clockless(compiler, TYPE_BOOLEAN, "a statement cannot test a clock");
  if (!condition || !lexer_expect(lexer, opening, compiler->error))
    return false;
  const uint32_t index = order_count(compiler);
  add_order(compiler, (Order){kind, .value = condition});
  if (!read_sequence(compiler))
    return false;
  compiler->automata->orders.items[index].middle = order_count(compiler);
  if (kind == ORDER_IF && lexer_accept(lexer, "else") && !read_sequence(compiler))
    return false;
  compiler->automata->orders.items[index].end = order_count(compiler);
  compiler->depth--;
  return lexer_expect(lexer, "end", compiler->error);
}

static bool read_statement(Compiler *compiler) {
  Lexer *const lexer = compiler->lexer;
  if (lexer_accept(lexer, "if"))
    return read_compound(compiler, ORDER_IF, "then");
  if (lexer_accept(lexer, "while"))
    return read_compound(compiler, ORDER_WHILE, "do");
  if (lexer_accept(lexer, "local"))
    return read_local(compiler);
  return lexer_accept(lexer, "nop") || read_assignment(compiler);
}

static bool read_sequence(Compiler *compiler) {
  Lexer *const lexer = compiler->lexer;
  while (lexer->token.kind != TOKEN_END && !lexer_at(lexer, "end") && !lexer_at(lexer, "else")) {
    if (!read_statement(compiler))
      return false;
    if (!lexer_accept(lexer, ";"))
      break;
  }
  return true;
}

bool attribute_read_statements(Automata *automata, Context *context, Lexer *lexer,
                               AutomatonEdge *edge, Error *error) {
  Compiler compiler;
  start(&compiler, automata, lexer, error);
  compiler.context = context;
  const bool ok = read_sequence(&compiler) && expect_end(&compiler, "\";\"");
  edge->orders.end = order_count(&compiler);
  edge->locals.end = (uint32_t)context->variables.count;
  names_free(&compiler.local_names);
  free(compiler.locals.items);
  return ok;
}
