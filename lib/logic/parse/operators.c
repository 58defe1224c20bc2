// The levels of precedence, from the loosest to the tightest.
#include "logic/parse/parse.h"

typedef struct {
  const char *spelling;
  ExprKind kind;
} Spelling;

static bool find_spelling(const Lexer *lexer, const Spelling *spellings, ExprKind *kind) {
  for (; lexer->token.kind == TOKEN_SYMBOL && spellings->spelling; spellings++)
    if (lexer_at(lexer, spellings->spelling)) {
      *kind = spellings->kind;
      return true;
    }
  return false;
}

static bool at_equality(const Lexer *lexer, ExprKind *kind) {
  static const Spelling spellings[] = {
      {"==", EXPR_EQUAL}, {"=", EXPR_EQUAL}, {"!=", EXPR_UNEQUAL}, {0}};
  const bool assigns = lexer->dialect == DIALECT_TCHECKER && lexer_at(lexer, "=");
  return !assigns && find_spelling(lexer, spellings, kind);
}

static bool at_order(const Lexer *lexer, ExprKind *kind) {
  static const Spelling spellings[] = {
      {"<", EXPR_LESS}, {"<=", EXPR_AT_MOST}, {">", EXPR_GREATER}, {">=", EXPR_AT_LEAST}, {0}};
  return find_spelling(lexer, spellings, kind);
}

bool parse_is_comparison(const Lexer *lexer, ExprKind *kind) {
  return at_equality(lexer, kind) || at_order(lexer, kind);
}

static const Expr *parse_chain(Parser *parser, const Spelling *spellings, Rule *operand) {
  const Token first = parser->lexer->token;
  const Expr *left = operand(parser);
  for (ExprKind kind; left && find_spelling(parser->lexer, spellings, &kind);) {
    lexer_take(parser->lexer);
    const bool after_until = left == parser->last_until;
    const Expr *const right = operand(parser);
    if (right && (after_until || right == parser->last_until))
      return parse_ambiguous(parser, first, "write (a && b) U c, or a && (b U c)");
    left = parse_pair(parser, first, kind, left, right);
  }
  return left;
}

static const Expr *parse_signed(Parser *parser) {
  const Token first = parser->lexer->token;
  if (lexer_at(parser->lexer, "!"))
    return parse_negation(parser);
  if (lexer_accept(parser->lexer, "+"))
    return parse_nested(parser, parser->mode, parse_signed);
  if (!lexer_accept(parser->lexer, "-"))
    return parse_operand(parser);
  const Expr *const operand = parse_nested(parser, parser->mode, parse_signed);
  return parse_node(parser, first, (Expr){.kind = EXPR_NEGATE, .count = 1, .operands = &operand});
}

// PRISM reads -2^2 as 4 and 2^3^2 as 64, and mathematics does not.
static const Expr *parse_power(Parser *parser) {
  static const Spelling spellings[] = {{"^", EXPR_POWER}, {0}};
  const Token first = parser->lexer->token;
  const Expr *const expr = parse_chain(parser, spellings, parse_signed);
  if (!expr || expr->kind != EXPR_POWER || expr->parenthesized ||
      parser->lexer->dialect != DIALECT_TRACE)
    return expr;
  const Expr *const base = expr->operands[0];
  if (!base->parenthesized && base->kind == EXPR_NEGATE)
    return parse_ambiguous(parser, first, "write (-a)^b, or -(a^b)");
  if (!base->parenthesized && base->kind == EXPR_POWER)
    return parse_ambiguous(parser, first, "write (a^b)^c, or a^(b^c)");
  return expr;
}

static const Expr *parse_product(Parser *parser) {
  const bool whole = parser->lexer->dialect == DIALECT_TCHECKER;
  const Spelling spellings[] = {
      {"*", EXPR_MULTIPLY}, {"/", whole ? EXPR_QUOTIENT : EXPR_DIVIDE}, {"%", EXPR_REMAINDER}, {0}};
  return parse_chain(parser, spellings, parse_power);
}

const Expr *parse_sum(Parser *parser) {
  static const Spelling spellings[] = {{"+", EXPR_ADD}, {"-", EXPR_SUBTRACT}, {0}};
  return parse_chain(parser, spellings, parse_product);
}

// a < b <= c is a < b && b <= c.
static const Expr *parse_order(Parser *parser) {
  const Token first = parser->lexer->token;
  Token left_first = first;
  const Expr *left = parse_sum(parser), *all = left;
  bool chained = false;
  for (ExprKind kind; all && at_order(parser->lexer, &kind); chained = true) {
    lexer_take(parser->lexer);
    const Token right_first = parser->lexer->token;
    const Expr *const right = parse_sum(parser);
    const Expr *const link = parse_pair(parser, left_first, kind, left, right);
    all = chained ? parse_pair(parser, first, EXPR_AND, all, link) : link;
    left = right;
    left_first = right_first;
  }
  return all;
}

static const Expr *parse_equality(Parser *parser) {
  const Token first = parser->lexer->token;
  const Expr *left = parse_order(parser);
  for (ExprKind kind; left && at_equality(parser->lexer, &kind);) {
    lexer_take(parser->lexer);
    left = parse_pair(parser, first, kind, left, parse_order(parser));
  }
  return left;
}

const Expr *parse_negation(Parser *parser) {
  const Token first = parser->lexer->token;
  if (parse_at_prefix(parser))
    return parse_prefix(parser);
  if (!lexer_accept(parser->lexer, "!"))
    return parse_equality(parser);
  const Expr *const operand = parse_nested(parser, parser->mode, parse_negation);
  return parse_node(parser, first, (Expr){.kind = EXPR_NOT, .count = 1, .operands = &operand});
}

static const Expr *parse_tight_until(Parser *parser) {
  return parser->mode.loose_until ? parse_negation(parser) : parse_until(parser, parse_negation);
}

static const Expr *parse_conjunction(Parser *parser) {
  static const Spelling spellings[] = {{"&&", EXPR_AND}, {"&", EXPR_AND}, {0}};
  return parse_chain(parser, spellings, parse_tight_until);
}

static const Expr *parse_disjunction(Parser *parser) {
  static const Spelling spellings[] = {{"||", EXPR_OR}, {"|", EXPR_OR}, {0}};
  return parse_chain(parser, spellings, parse_conjunction);
}

static const Expr *parse_equivalence(Parser *parser) {
  static const Spelling spellings[] = {{"<->", EXPR_IFF}, {"<=>", EXPR_IFF}, {0}};
  return parse_chain(parser, spellings, parse_disjunction);
}

static bool is_bare(const Expr *expr, ExprKind kind) {
  return expr->kind == kind && !expr->parenthesized;
}

// PRISM binds <=> more tightly than =>, and most books bind it more loosely.
static const Expr *parse_implication(Parser *parser) {
  Lexer *const lexer = parser->lexer;
  const Token first = lexer->token;
  const Expr *const premise = parse_equivalence(parser);
  if (!premise || !(lexer_accept(lexer, "=>") ||
                    (lexer->dialect != DIALECT_PRISM && lexer_accept(lexer, "->"))))
    return premise;
  const Expr *const rest = parse_nested(parser, parser->mode, parse_implication);
  if (rest && lexer->dialect == DIALECT_TRACE &&
      (is_bare(premise, EXPR_IFF) || is_bare(rest, EXPR_IFF)))
    return parse_ambiguous(parser, first, "write (a -> b) <-> c, or a -> (b <-> c)");
  return parse_pair(parser, first, EXPR_IMPLIES, premise, rest);
}

const Expr *parse_choice(Parser *parser) {
  const Token first = parser->lexer->token;
  const Expr *operands[3] = {parse_implication(parser)};
  if (!operands[0] || !lexer_accept(parser->lexer, "?"))
    return operands[0];
  operands[1] = parse_nested(parser, parser->mode, parse_choice);
  if (!operands[1] || !parse_expect(parser, ":"))
    return NULL;
  operands[2] = parse_nested(parser, parser->mode, parse_choice);
  return parse_node(parser, first, (Expr){.kind = EXPR_CHOICE, .count = 3, .operands = operands});
}

const Expr *parse_full(Parser *parser) {
  return parser->mode.loose_until ? parse_until(parser, parse_choice) : parse_choice(parser);
}
