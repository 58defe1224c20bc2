// The parser of expressions, formulas and queries; roy-formulas(7) has the grammar. Errors come
// with their place. The trees belong to the arena.
#ifndef ROY_LOGIC_PARSER_H
#define ROY_LOGIC_PARSER_H

#include "logic/expr.h"
#include "logic/lexer.h"

enum { PARSER_MAX_NESTING = 500 };

// For a larger grammar: takes the longest expression, and leaves the lexer on the token after it.
// The tree borrows the lexer's text and file name; arena_keep can make them last.
const Expr *parse_expression(Arena *arena, Lexer *lexer, Error *error);

// The same, but nothing may follow.
const Expr *parse_to_end(Arena *arena, Lexer *lexer, Error *error);

// All of the text must be one expression. The arena keeps copies of the text and of `file`, which
// may be NULL.
const Expr *parse_text(Arena *arena, Span text, Dialect dialect, const char *file, uint32_t line,
                       Error *error);

#endif
