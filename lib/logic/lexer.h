// Tokens of the expression language and of the grammars built around it. A lexer borrows its text
// and its file's name, and is a plain value: copy it to look ahead, assign it to go back.
#ifndef ROY_LOGIC_LEXER_H
#define ROY_LOGIC_LEXER_H

#include "core/error.h"

typedef enum {
  // Formulas on traces: "..." is a string, x' a derivative, and every number is real. # comments.
  DIALECT_TRACE,
  // Queries on models: CTL, P, R, S and filter too, and "..." is a name. // and # comments.
  DIALECT_QUERY,
  // Expressions in PRISM models: no temporal operators, and both -> and ' end the expression.
  // // comments.
  DIALECT_PRISM,
  // Expressions in TChecker models: no temporal operators, = ends the expression, / and % are C's
  // on integers, and there is `if a then b else c`. No comments.
  DIALECT_TCHECKER
} Dialect;

typedef enum {
  TOKEN_END,
  TOKEN_NAME,       // keywords too; dots may join its parts, as in pump1.running
  TOKEN_BACKQUOTED, // `joy-GH`
  TOKEN_QUOTED,     // "done"
  TOKEN_NUMBER,     // without a sign; 0..5 is a number, the symbol .. and a number
  TOKEN_SYMBOL,     // <=> <-> -> => <= >= == != && || << >> .. or one punctuation mark
  TOKEN_BAD         // a stray character or an open quote; lexer_unexpected explains it
} TokenKind;

typedef struct {
  TokenKind kind;
  Span text; // as written, quotes included
  uint32_t line;
} Token;

typedef struct {
  Token token; // the next one, not yet taken
  Dialect dialect;
  const char *file;      // NULL for text from the command line: messages then have no place
  const char *taken_end; // where the last token taken ends
  const char *end;
} Lexer;

Lexer lexer_start(Span text, Dialect dialect, const char *file, uint32_t first_line);

// Returns the next token and moves past it.
Token lexer_take(Lexer *lexer);

// The token after the next.
Token lexer_peek(const Lexer *lexer);

// True for a symbol or an unquoted name with this spelling.
static inline bool token_is(Token token, const char *spelling) {
  return (token.kind == TOKEN_SYMBOL || token.kind == TOKEN_NAME) && span_is(token.text, spelling);
}

static inline bool lexer_at(const Lexer *lexer, const char *spelling) {
  return token_is(lexer->token, spelling);
}

// The text without its quotes, if it has any.
Span token_content(Token token);

// Takes the next token if it has this spelling.
bool lexer_accept(Lexer *lexer, const char *spelling);
bool lexer_expect(Lexer *lexer, const char *spelling, Error *error);

// Takes a token of this kind and gives its content. `wanted` is for the message: "a module's name".
bool lexer_expect_kind(Lexer *lexer, TokenKind kind, const char *wanted, Span *content,
                       Error *error);

// Sets `FILE:LINE: expected WANTED, found "x"`.
void lexer_unexpected(const Lexer *lexer, const char *wanted, Error *error);

// Puts the next token's place before the message.
void lexer_locate(const Lexer *lexer, Error *error);
#define LEXER_FAIL(lexer, error, ...)                                                              \
  (error_set((error), __VA_ARGS__), lexer_locate((lexer), (error)), false)

#endif
