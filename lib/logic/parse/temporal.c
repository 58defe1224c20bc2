// Temporal operators. Their letters are ordinary names wherever a name can stand.
#include "logic/parse/parse.h"

typedef struct {
  const char *spelling;
  ExprKind kind;
  bool in_queries_only;
  ExprKind quantifier; // of EF and its like
} Prefix;

static const Prefix prefixes[] = {{"X", EXPR_NEXT},
                                  {"F", EXPR_EVENTUALLY},
                                  {"G", EXPR_ALWAYS},
                                  {"Y", EXPR_PREVIOUS},
                                  {"O", EXPR_ONCE},
                                  {"H", EXPR_HISTORICALLY},
                                  {"EX", EXPR_NEXT, true, EXPR_EXISTS},
                                  {"EF", EXPR_EVENTUALLY, true, EXPR_EXISTS},
                                  {"EG", EXPR_ALWAYS, true, EXPR_EXISTS},
                                  {"AX", EXPR_NEXT, true, EXPR_FORALL},
                                  {"AF", EXPR_EVENTUALLY, true, EXPR_FORALL},
                                  {"AG", EXPR_ALWAYS, true, EXPR_FORALL}};

static const Prefix *find_prefix(const Lexer *lexer) {
  if (lexer->token.kind != TOKEN_NAME || lexer->token.text.length > 2)
    return NULL;
  for (size_t i = 0; i < LENGTH(prefixes); i++)
    if (lexer_at(lexer, prefixes[i].spelling))
      return prefixes[i].in_queries_only && lexer->dialect != DIALECT_QUERY ? NULL : &prefixes[i];
  return NULL;
}

static bool at_infix(const Lexer *lexer) {
  return lexer_at(lexer, "U") || lexer_at(lexer, "S") || lexer_at(lexer, "W") ||
         lexer_at(lexer, "R");
}

// Each word that could join two operands turns the answer round: X U Y joins the names X and Y,
// and X U U Y joins "next U" and Y.
static bool operand_follows(const Lexer *lexer) {
  Lexer ahead = *lexer;
  unsigned words = 0;
  for (; words < PARSER_MAX_NESTING && (at_infix(&ahead) || lexer_at(&ahead, "where")); words++)
    lexer_take(&ahead);
  const TokenKind kind = ahead.token.kind;
  const bool starts = kind == TOKEN_NAME || kind == TOKEN_BACKQUOTED || kind == TOKEN_QUOTED ||
                      kind == TOKEN_NUMBER || lexer_at(&ahead, "(") || lexer_at(&ahead, "!") ||
                      lexer_at(&ahead, "<<") || parse_at_window(&ahead);
  return starts != (words % 2 == 1);
}

bool parse_at_prefix(const Parser *parser) {
  if (parser->mode.plain || !find_prefix(parser->lexer))
    return false;
  Lexer ahead = *parser->lexer, after;
  lexer_take(&ahead);
  ExprKind comparison;
  if (!parse_is_comparison(&ahead, &comparison))
    return operand_follows(&ahead);
  if (comparison == EXPR_UNEQUAL || !parse_skip_limit(parser, &ahead, &after))
    return false;
  // In X=1 U<=5 p, the U is no name to be compared with 5.
  Lexer beyond = after;
  lexer_take(&beyond);
  if (at_infix(&after) && parse_is_comparison(&beyond, &comparison) &&
      parse_skip_limit(parser, &beyond, &ahead) && operand_follows(&ahead))
    return false;
  return operand_follows(&after);
}

static bool at_connective(const Lexer *lexer) {
  static const char *const symbols[] = {"&&", "&", "||", "|", "->", "=>", "<->", "<=>", "?"};
  for (size_t i = 0; i < LENGTH(symbols); i++)
    if (lexer_at(lexer, symbols[i]))
      return true;
  return at_infix(lexer);
}

static bool compares_parenthesized_condition(const Expr *expr) {
  if (expr->kind != EXPR_EQUAL && expr->kind != EXPR_UNEQUAL)
    return false;
  const Expr *const left = expr->operands[0];
  return left->parenthesized &&
         (left->kind >= EXPR_EQUAL || expr->operands[1]->kind == EXPR_BOOLEAN);
}

static const Expr *refuse_bare_operand(Parser *parser, Token first, const Expr *operand) {
  const Span head =
      span_trim((Span){first.text.text, (size_t)(operand->source.text - first.text.text)});
  const Span next = parser->lexer->token.text;
  parse_ambiguous(parser, first, "write");
  error_append(parser->error, " %.*s(%.*s) %.*s ..., or %.*s(%.*s %.*s ...)", SPAN_ARGS(head),
               EXPR_ARGS(operand), SPAN_ARGS(next), SPAN_ARGS(head), EXPR_ARGS(operand),
               SPAN_ARGS(next));
  return NULL;
}

const Expr *parse_prefix(Parser *parser) {
  const Prefix *const prefix = find_prefix(parser->lexer);
  const Token first = lexer_take(parser->lexer);
  Expr shape = {.kind = prefix->kind, .count = 1};
  if (!parse_bound(parser, &shape.bound))
    return NULL;
  if (shape.bound.kind != BOUND_NONE && (shape.kind == EXPR_NEXT || shape.kind == EXPR_PREVIOUS))
    return PARSE_FAIL(parser, "%s takes no bound; for n rows away, write %s#[n,n]",
                      prefix->spelling, shape.kind == EXPR_NEXT ? "F" : "O");
  const bool loose = parser->mode.loose_prefix;
  const Expr *const operand =
      parse_nested(parser, parser->mode, loose ? parse_choice : parse_negation);
  if (!operand)
    return NULL;
  if (!loose && !operand->parenthesized && at_connective(parser->lexer))
    return refuse_bare_operand(parser, first, operand);
  if (!loose && !operand->parenthesized && compares_parenthesized_condition(operand))
    return parse_ambiguous(parser, first, "write F(a) <-> b, or F((a) == b)");
  shape.operands = &operand;
  const Expr *const path = parse_node(parser, first, shape);
  if (!path || !prefix->in_queries_only)
    return path;
  return expr_unary(parser->arena, prefix->quantifier, path, path, parser->error);
}

static const Expr *negation(Parser *parser, const Expr *operand) {
  return expr_inverted(parser->arena,
                       expr_unary(parser->arena, EXPR_NOT, operand, operand, parser->error));
}

// a R b is !(!a U !b), and a W b is !(!b U (!a && !b)).
static const Expr *from_dual(Parser *parser, const Expr *written, bool is_release) {
  Arena *const arena = parser->arena;
  const Expr *const not_left = negation(parser, written->operands[0]);
  const Expr *const not_right = negation(parser, written->operands[1]);
  const Expr *operands[] = {not_left, not_right};
  if (!is_release) {
    operands[0] = not_right;
    operands[1] = expr_inverted(
        arena, expr_binary(arena, EXPR_AND, written, not_left, not_right, parser->error));
  }
  Expr dual = *written;
  dual.operands = operands;
  dual.inverted = true;
  return expr_unary(arena, EXPR_NOT, written, expr_make(arena, &dual, parser->error),
                    parser->error);
}

static const Expr *parse_until_again(Parser *parser) {
  return parse_until(parser, parser->mode.loose_until ? parse_choice : parse_negation);
}

const Expr *parse_until(Parser *parser, Rule *operand) {
  const Token first = parser->lexer->token;
  const Expr *operands[2] = {operand(parser)};
  if (!operands[0] || parser->mode.plain || !at_infix(parser->lexer))
    return operands[0];
  const Token letter = lexer_take(parser->lexer);
  Expr shape = {
      .kind = token_is(letter, "S") ? EXPR_SINCE : EXPR_UNTIL, .count = 2, .operands = operands};
  if (!parse_bound(parser, &shape.bound))
    return NULL;
  operands[1] = parse_nested(parser, parser->mode, parse_until_again);
  const Expr *expr = parse_node(parser, first, shape);
  if (expr && (token_is(letter, "R") || token_is(letter, "W")))
    expr = from_dual(parser, expr, token_is(letter, "R"));
  parser->last_until = expr;
  return expr;
}
