// The bounds of temporal operators.
#include "logic/parse/parse.h"

const Expr *parse_limit(Parser *parser) {
  return parse_nested(parser, (Mode){.plain = true, .bare_limit = true}, parse_sum);
}

bool parse_skip_limit(const Parser *parser, const Lexer *lexer, Lexer *after) {
  Arena scratch = {0};
  Error ignored;
  Parser trial = {.arena = &scratch, .lexer = after, .error = &ignored, .nesting = parser->nesting};
  *after = *lexer;
  lexer_take(after);
  const bool found = parse_limit(&trial) != NULL;
  arena_free(&scratch);
  return found;
}

// A comma tells a window from an index.
bool parse_at_window(const Lexer *lexer) {
  if (lexer_at(lexer, "@") || lexer_at(lexer, "#"))
    return true;
  Lexer ahead = *lexer;
  if (!lexer_accept(&ahead, "["))
    return false;
  if (lexer->dialect == DIALECT_TRACE && lexer_peek(&ahead).kind != TOKEN_END &&
      !token_is(lexer_peek(&ahead), "]"))
    return true;
  for (int depth = 0; ahead.token.kind != TOKEN_END; lexer_take(&ahead)) {
    if (lexer_at(&ahead, "[") || lexer_at(&ahead, "]"))
      return false;
    if (depth == 0 && lexer_at(&ahead, ","))
      return true;
    depth += lexer_at(&ahead, "(") - lexer_at(&ahead, ")");
  }
  return false;
}

static bool at_edge_end(const Lexer *lexer) {
  return lexer->token.kind == TOKEN_END || lexer_at(lexer, ",") || lexer_at(lexer, "]") ||
         lexer_at(lexer, ")");
}

// 12:30:00 and 2024-03-01 need no quotes.
static bool at_clock_or_date(const Lexer *lexer) {
  Lexer ahead = *lexer;
  const Token first = lexer_take(&ahead);
  if (first.kind != TOKEN_NUMBER || lexer->dialect != DIALECT_TRACE)
    return false;
  return lexer_at(&ahead, ":") ||
         (first.text.length == 4 && lexer_accept(&ahead, "-") &&
          lexer_take(&ahead).kind == TOKEN_NUMBER && lexer_at(&ahead, "-"));
}

static const Expr *parse_edge(Parser *parser, BoundKind kind) {
  Lexer *const lexer = parser->lexer;
  if (kind != BOUND_ABSOLUTE || !at_clock_or_date(lexer))
    return parse_nested(parser, (Mode){.plain = true}, parse_choice);
  const Token first = lexer->token;
  while (!at_edge_end(lexer))
    lexer_take(lexer);
  const Span text = {first.text.text, (size_t)(lexer->taken_end - first.text.text)};
  return parse_node(parser, first, (Expr){.kind = EXPR_STRING, .name = text});
}

static const Expr *unless_endless(const Expr *edge) {
  const bool endless = edge->kind == EXPR_NAME && (span_is_caseless(edge->name, "inf") ||
                                                   span_is_caseless(edge->name, "infinity"));
  return endless ? NULL : edge;
}

static bool parse_window(Parser *parser, Bound *bound) {
  Lexer *const lexer = parser->lexer;
  bound->kind = lexer_accept(lexer, "@")   ? BOUND_ABSOLUTE
                : lexer_accept(lexer, "#") ? BOUND_ROWS
                                           : BOUND_TIME;
  if (!parse_expect(parser, "["))
    return false;
  bound->low = parse_edge(parser, bound->kind);
  if (!bound->low || !parse_expect(parser, ","))
    return false;
  const Expr *const high = parse_edge(parser, bound->kind);
  if (!high)
    return false;
  bound->high = unless_endless(high);
  const bool open = lexer_accept(lexer, ")");
  bound->high_open = open && bound->high;
  return open || parse_expect(parser, "]");
}

bool parse_bound(Parser *parser, Bound *bound) {
  *bound = (Bound){0};
  if (lexer_at(parser->lexer, "[") || parse_at_window(parser->lexer))
    return parse_window(parser, bound);
  ExprKind comparison;
  if (!parse_is_comparison(parser->lexer, &comparison) || comparison == EXPR_UNEQUAL)
    return true;
  lexer_take(parser->lexer);
  const Expr *const limit = parse_limit(parser);
  if (!limit)
    return false;
  const bool is_upper = comparison == EXPR_LESS || comparison == EXPR_AT_MOST;
  *bound = (Bound){.kind = BOUND_TIME,
                   .low = is_upper ? NULL : limit,
                   .high = is_upper || comparison == EXPR_EQUAL ? limit : NULL,
                   .low_open = comparison == EXPR_GREATER,
                   .high_open = comparison == EXPR_LESS};
  return true;
}
