// Literals, names, calls and parentheses.
#include "core/number.h"
#include "logic/parse/parse.h"
#include "logic/term.h"

static const Expr *parse_enclosed(Parser *parser) {
  const bool prism = parser->mode.loose_prefix;
  const Mode mode = {.plain = parser->mode.plain, .loose_until = prism, .loose_prefix = prism};
  return parse_nested(parser, mode, parse_full);
}

static const Expr *parse_number(Parser *parser) {
  const Token token = lexer_take(parser->lexer);
  double value = 0;
  number_parse(token.text, &value);
  bool whole = parser->lexer->dialect != DIALECT_TRACE && value < 0x1p53;
  for (size_t i = 0; i < token.text.length; i++)
    whole &= token.text.text[i] >= '0' && token.text.text[i] <= '9';
  return parse_node(parser, token,
                    (Expr){.kind = whole ? EXPR_INTEGER : EXPR_REAL, .number = value});
}

static const Expr *parse_string(Parser *parser) {
  const Token token = lexer_take(parser->lexer);
  const Span written = token_content(token);
  char *const text = arena_allocate(parser->arena, written.length);
  size_t length = 0;
  for (size_t i = 0; i < written.length; i++) {
    i += written.text[i] == '\\' && (written.text[i + 1] == '"' || written.text[i + 1] == '\\');
    text[length++] = written.text[i];
  }
  return parse_node(parser, token, (Expr){.kind = EXPR_STRING, .name = {text, length}});
}

static const Expr *parse_parenthesized(Parser *parser) {
  const Expr *const inner = parse_enclosed(parser);
  if (!inner || !parse_expect(parser, ")"))
    return NULL;
  Expr *const marked = arena_copy(parser->arena, inner, sizeof *inner);
  marked->parenthesized = true;
  return marked;
}

static const Expr *parse_if(Parser *parser, Token first) {
  const Expr *operands[3] = {parse_enclosed(parser)};
  if (!operands[0] || !parse_expect(parser, "then"))
    return NULL;
  operands[1] = parse_enclosed(parser);
  if (!operands[1] || !parse_expect(parser, "else"))
    return NULL;
  operands[2] = parse_enclosed(parser);
  return parse_node(parser, first, (Expr){.kind = EXPR_CHOICE, .count = 3, .operands = operands});
}

static const Expr *parse_argument(Parser *parser) {
  const Token first = parser->lexer->token;
  const Expr *const value = parse_enclosed(parser);
  if (!value || !lexer_accept(parser->lexer, "where"))
    return value;
  return parse_pair(parser, first, EXPR_WHERE, value, parse_enclosed(parser));
}

static const Expr *parse_call(Parser *parser, Token first) {
  Span name = first.text;
  if (span_is(name, "func") &&
      (!lexer_expect_kind(parser->lexer, TOKEN_NAME, "a function", &name, parser->error) ||
       !parse_expect(parser, ",")))
    return NULL;
  ARRAY(const Expr *) arguments = {0};
  do
    PUSH(arguments, parse_argument(parser));
  while (arguments.items[arguments.count - 1] && lexer_accept(parser->lexer, ","));
  const Expr shape = {
      .kind = EXPR_CALL, .name = name, .count = arguments.count, .operands = arguments.items};
  const bool closed = arguments.items[arguments.count - 1] && parse_expect(parser, ")");
  const Expr *const call = closed ? parse_node(parser, first, shape) : NULL;
  free(arguments.items);
  return call;
}

static const Expr *parse_index(Parser *parser, Token first) {
  const Expr *const index = parse_enclosed(parser);
  if (!index || !parse_expect(parser, "]"))
    return NULL;
  const Expr shape = {
      .kind = EXPR_INDEX, .name = token_content(first), .count = 1, .operands = &index};
  return parse_node(parser, first, shape);
}

// In P>=p [ ... ] the bracket is no index, but in P >= p[2] it is.
static bool at_index(const Parser *parser) {
  if (!lexer_at(parser->lexer, "[") || parser->lexer->dialect == DIALECT_PRISM)
    return false;
  Lexer ahead = *parser->lexer;
  lexer_take(&ahead);
  return !parser->mode.bare_limit ||
         (lexer_take(&ahead).kind == TOKEN_NUMBER && lexer_at(&ahead, "]"));
}

static bool is_word(const Parser *parser, Token token, const char *word) {
  return token.kind == TOKEN_NAME &&
         (parser->lexer->dialect == DIALECT_TRACE ? span_is_caseless(token.text, word)
                                                  : span_is(token.text, word));
}

static const Expr *parse_name(Parser *parser) {
  Lexer *const lexer = parser->lexer;
  const Token token = lexer_take(lexer);
  if (is_word(parser, token, "true") || is_word(parser, token, "false"))
    return parse_node(parser, token,
                      (Expr){.kind = EXPR_BOOLEAN, .number = is_word(parser, token, "true")});
  if (lexer->dialect == DIALECT_TCHECKER && token_is(token, "if"))
    return parse_if(parser, token);
  const bool callable =
      token.kind == TOKEN_NAME && (!parser->mode.bare_limit || term_is_function(token.text));
  if (callable && lexer_accept(lexer, "(")) {
    const bool is_filter = lexer->dialect == DIALECT_QUERY && token_is(token, "filter");
    return is_filter ? parse_filter(parser, token) : parse_call(parser, token);
  }
  if (token.kind != TOKEN_QUOTED && at_index(parser) && lexer_accept(lexer, "["))
    return parse_index(parser, token);
  const Expr shape = {
      .kind = EXPR_NAME, .name = token_content(token), .quoted = token.kind == TOKEN_QUOTED};
  return parse_node(parser, token, shape);
}

static const Expr *parse_primary(Parser *parser) {
  Lexer *const lexer = parser->lexer;
  const TokenKind kind = lexer->token.kind;
  if (lexer->dialect == DIALECT_QUERY && !parser->mode.plain) {
    if (parse_at_measure(parser))
      return parse_measure(parser);
    if ((lexer_at(lexer, "E") || lexer_at(lexer, "A")) &&
        (token_is(lexer_peek(lexer), "(") || token_is(lexer_peek(lexer), "[")))
      return parse_quantified(parser);
  }
  if (kind == TOKEN_NUMBER)
    return parse_number(parser);
  if (kind == TOKEN_QUOTED && lexer->dialect == DIALECT_TRACE)
    return parse_string(parser);
  if (kind == TOKEN_NAME || kind == TOKEN_BACKQUOTED || kind == TOKEN_QUOTED)
    return parse_name(parser);
  if (lexer_accept(lexer, "("))
    return parse_parenthesized(parser);
  lexer_unexpected(lexer, "an expression", parser->error);
  return NULL;
}

const Expr *parse_operand(Parser *parser) {
  const Token first = parser->lexer->token;
  const Expr *expr = parse_primary(parser);
  while (expr && parser->lexer->dialect == DIALECT_TRACE && lexer_accept(parser->lexer, "'")) {
    const Expr shape = {.kind = EXPR_CALL, .name = span_of("diff"), .count = 1, .operands = &expr};
    expr = parse_node(parser, first, shape);
  }
  return expr;
}
