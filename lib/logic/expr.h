// The syntax tree of expressions, formulas and queries. Nodes live in an arena, never change, may
// be shared, and borrow the text that they were parsed from.
#ifndef ROY_LOGIC_EXPR_H
#define ROY_LOGIC_EXPR_H

#include "core/error.h"
#include "logic/arena.h"

// Limits on a tree with its shared nodes written out. They make plain recursion safe.
enum { EXPR_MAX_DEPTH = 10000, EXPR_MAX_SIZE = 2000000 };

typedef enum {
  EXPR_BOOLEAN, // `number` is 0 or 1
  EXPR_INTEGER, // `number`, below 2^53; larger ones are reals
  EXPR_REAL,
  EXPR_STRING, // `name`; on traces only
  EXPR_NAME,   // `name`, and `quoted`; deadlock is a name too
  EXPR_INDEX,  // name[operand]
  EXPR_CALL,   // name(operands): min, pow, enabled, K, sup, in, count ...; x' is diff(x)
  EXPR_WHERE,  // `a where b`, as the argument of a call

  EXPR_NEGATE,
  EXPR_ADD,
  EXPR_SUBTRACT,
  EXPR_MULTIPLY,
  EXPR_DIVIDE,    // real
  EXPR_QUOTIENT,  // TChecker's /
  EXPR_REMAINDER, // %, with the sign of its left side
  EXPR_POWER,     // ^

  EXPR_EQUAL,
  EXPR_UNEQUAL,
  EXPR_LESS,
  EXPR_AT_MOST,
  EXPR_GREATER,
  EXPR_AT_LEAST,

  EXPR_NOT,
  EXPR_AND, // two operands, like all that are written between theirs
  EXPR_OR,
  EXPR_IMPLIES,
  EXPR_IFF,
  EXPR_CHOICE, // a ? b : c

  // Temporal operators, with `bound`. The parser writes W and R in terms of these.
  EXPR_NEXT,
  EXPR_EVENTUALLY,
  EXPR_ALWAYS,
  EXPR_UNTIL,
  EXPR_PREVIOUS,
  EXPR_ONCE,
  EXPR_HISTORICALLY,
  EXPR_SINCE,

  // EF[0,10] p is an EXISTS of an EVENTUALLY with a bound. PRISM's E [ ... ] gives the same.
  EXPR_EXISTS,
  EXPR_FORALL,

  // With `measure`, and what the brackets hold as the operand.
  EXPR_PROBABILITY,
  EXPR_REWARD, // of an EVENTUALLY (or any path formula), or of one of the three below
  EXPR_STEADY,
  EXPR_CUMULATIVE, // C<=t, with t as bound.high; plain C has none
  EXPR_INSTANT,    // I=t, with t as bound.low and bound.high
  EXPR_LONG_RUN,   // S
  EXPR_FILTER      // filter(name, operands[0]) or filter(name, operands[0], operands[1])
} ExprKind;

typedef struct Expr Expr;

typedef enum { BOUND_NONE, BOUND_TIME, BOUND_ABSOLUTE, BOUND_ROWS } BoundKind;

// [a,b], @[a,b] and #[a,b]; <=t, <t, >=t, >t and =t are bounds in time too.
typedef struct {
  BoundKind kind;
  const Expr *low, *high; // NULL for 0 and for inf
  bool low_open, high_open;
} Bound;

typedef enum { OPTIMUM_NONE, OPTIMUM_MIN, OPTIMUM_MAX } Optimum;

typedef struct {
  Optimum optimum;
  const Expr *threshold; // NULL for =?
  ExprKind comparison;   // with a threshold: EXPR_LESS to EXPR_AT_LEAST
  const Expr *reward;    // R{"name"} gives an EXPR_NAME with `quoted`, R{2} an expression; or NULL
  bool time;             // T=? [ ... ]: an EXPR_REWARD whose reward is the time that passes
  bool has_coalition;    // <<a, b>>
  const Span *players;   // names or numbers, as written
  size_t player_count;
} Measure;

struct Expr {
  ExprKind kind;
  bool quoted;        // a name in double quotes: in PRISM, a label
  bool parenthesized; // `source` leaves the parentheses out
  bool inverted;      // the node means the opposite of its `source`
  bool temporal;      // this node or one below is a seq, or of a kind from EXPR_NEXT on
  uint32_t depth, size;
  size_t count;
  const Expr *const *operands;
  Span name;
  double number;
  Bound bound;
  const Measure *measure;

  Span source;
  const char *file; // NULL on the command line
  uint32_t line;
};

static inline bool expr_is_comparison(const Expr *expr) {
  return expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_AT_LEAST;
}

static inline bool expr_is_call(const Expr *expr, const char *name) {
  return expr->kind == EXPR_CALL && span_is(expr->name, name);
}

// A copy of `shape` and of its list of operands, with `temporal`, `depth` and `size` worked out.
// NULL past the limits, and when an operand is NULL, which leaves the error as it is.
const Expr *expr_make(Arena *arena, const Expr *shape, Error *error);

// An operator at the place of `origin`, with one operand or with two.
const Expr *expr_unary(Arena *arena, ExprKind kind, const Expr *origin, const Expr *operand,
                       Error *error);
const Expr *expr_binary(Arena *arena, ExprKind kind, const Expr *origin, const Expr *left,
                        const Expr *right, Error *error);

// A copy that means the opposite of its source. NULL stays NULL.
const Expr *expr_inverted(Arena *arena, const Expr *expr);

// What a call of seq stands for.
const Expr *expr_sequence(Arena *arena, const Expr *call, Error *error);

// Copies a tree from the leaves up, bounds included. `replace` sees each node with its operands
// already replaced, and returns that node, another, or NULL after an error.
typedef const Expr *ExprReplace(void *context, const Expr *expr, Error *error);
const Expr *expr_rewrite(Arena *arena, const Expr *expr, ExprReplace *replace, void *context,
                         Error *error);

// The same tree, whatever the spacing and the parentheses. Measures are compared by address.
bool expr_equal(const Expr *a, const Expr *b);

// Puts "FILE:LINE: " before the message, if the expression came from a file.
void expr_locate(const Expr *expr, Error *error);
#define EXPR_FAIL(expr, error, ...)                                                                \
  (error_set((error), __VA_ARGS__), expr_locate((expr), (error)), false)

// The arguments of a "%.*s" that shows no more of the source than a message has room for.
#define EXPR_ARGS(expr)                                                                            \
  (int)((expr)->source.length < 200 ? (expr)->source.length : 200), (expr)->source.text

#endif
