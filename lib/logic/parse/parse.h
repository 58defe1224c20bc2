// What the parser's files share. A function returns NULL after filling the parser's error.
#ifndef ROY_LOGIC_PARSE_PARSE_H
#define ROY_LOGIC_PARSE_PARSE_H

#include "logic/parser.h"

// What the surrounding brackets change.
typedef struct {
  bool plain;        // no letter is an operator
  bool bare_limit;   // the t of F<=t or P>=t: a bracket after a name belongs to what follows
  bool loose_until;  // U binds more loosely than everything else
  bool loose_prefix; // F and its like take all that follows, as in PRISM
} Mode;

typedef struct {
  Arena *arena;
  Lexer *lexer;
  Error *error;
  Mode mode;
  unsigned nesting;
  const Expr *last_until; // the latest U or S, as it was before any parentheses
} Parser;

typedef const Expr *Rule(Parser *parser);

// Applies a rule one level of nesting down, in another mode.
const Expr *parse_nested(Parser *parser, Mode mode, Rule *rule);

// Makes a node of all that was taken since `first`.
const Expr *parse_node(Parser *parser, Token first, Expr shape);
const Expr *parse_pair(Parser *parser, Token first, ExprKind kind, const Expr *left,
                       const Expr *right);

// Refuses what was taken since `first`, which could be read in two ways.
const Expr *parse_ambiguous(Parser *parser, Token first, const char *advice);

#define PARSE_FAIL(parser, ...)                                                                    \
  (error_set((parser)->error, __VA_ARGS__), lexer_locate((parser)->lexer, (parser)->error),        \
   (const Expr *)NULL)

static inline bool parse_expect(Parser *parser, const char *spelling) {
  return lexer_expect(parser->lexer, spelling, parser->error);
}

// operators.c, from the loosest to the tightest
const Expr *parse_full(Parser *parser);
const Expr *parse_choice(Parser *parser);
const Expr *parse_negation(Parser *parser);
const Expr *parse_sum(Parser *parser);
bool parse_is_comparison(const Lexer *lexer, ExprKind *kind);

// operands.c
const Expr *parse_operand(Parser *parser);

// temporal.c
bool parse_at_prefix(const Parser *parser);
const Expr *parse_prefix(Parser *parser);
const Expr *parse_until(Parser *parser, Rule *operand);

// bounds.c
bool parse_at_window(const Lexer *lexer);
bool parse_bound(Parser *parser, Bound *bound);
const Expr *parse_limit(Parser *parser);

// With the lexer on a comparison: true if a limit follows it, and then *after is past that.
bool parse_skip_limit(const Parser *parser, const Lexer *lexer, Lexer *after);

// measures.c
bool parse_at_measure(const Parser *parser);
const Expr *parse_measure(Parser *parser);
const Expr *parse_quantified(Parser *parser);
const Expr *parse_filter(Parser *parser, Token first);

#endif
