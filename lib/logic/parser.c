#include "logic/parse/parse.h"

const Expr *parse_nested(Parser *parser, Mode mode, Rule *rule) {
  if (parser->nesting == PARSER_MAX_NESTING)
    return PARSE_FAIL(parser, "the expression is nested more than %d deep", PARSER_MAX_NESTING);
  const Mode outer = parser->mode;
  parser->mode = mode;
  parser->nesting++;
  const Expr *const expr = rule(parser);
  parser->nesting--;
  parser->mode = outer;
  return expr;
}

static Expr placed(const Parser *parser, Token first, Expr shape) {
  shape.source = (Span){first.text.text, (size_t)(parser->lexer->taken_end - first.text.text)};
  shape.file = parser->lexer->file;
  shape.line = first.line;
  return shape;
}

const Expr *parse_node(Parser *parser, Token first, Expr shape) {
  shape = placed(parser, first, shape);
  return expr_make(parser->arena, &shape, parser->error);
}

const Expr *parse_pair(Parser *parser, Token first, ExprKind kind, const Expr *left,
                       const Expr *right) {
  const Expr *const operands[] = {left, right};
  return parse_node(parser, first, (Expr){.kind = kind, .count = 2, .operands = operands});
}

const Expr *parse_ambiguous(Parser *parser, Token first, const char *advice) {
  const Expr taken = placed(parser, first, (Expr){0});
  return PARSE_FAIL(parser, "\"%.*s\" needs parentheses: %s", EXPR_ARGS(&taken), advice);
}

const Expr *parse_expression(Arena *arena, Lexer *lexer, Error *error) {
  Parser parser = {.arena = arena, .lexer = lexer, .error = error};
  parser.mode.plain = lexer->dialect == DIALECT_PRISM || lexer->dialect == DIALECT_TCHECKER;
  return parse_full(&parser);
}

const Expr *parse_to_end(Arena *arena, Lexer *lexer, Error *error) {
  const Expr *const expr = parse_expression(arena, lexer, error);
  if (!expr || lexer->token.kind == TOKEN_END)
    return expr;
  lexer_unexpected(lexer, "an operator or the end", error);
  return NULL;
}

const Expr *parse_text(Arena *arena, Span text, Dialect dialect, const char *file, uint32_t line,
                       Error *error) {
  const char *const kept_file = file ? arena_keep(arena, span_of(file)).text : NULL;
  Lexer lexer = lexer_start(arena_keep(arena, text), dialect, kept_file, line);
  return parse_to_end(arena, &lexer, error);
}
