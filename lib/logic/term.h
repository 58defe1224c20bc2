// Compiled expressions: typed, with names resolved and constants folded. Terms live in an arena and
// never change, so any number of threads may evaluate them, each with its own Valuation.
//
// Types and functions are PRISM's: min, max, floor, ceil, round, pow, mod and log(x, base); and
// abs, sqrt, exp, log(x), sin, cos, tan and hypot. Integer overflow is a fault.
// Every comparison with a NaN is false, != too.
#ifndef ROY_LOGIC_TERM_H
#define ROY_LOGIC_TERM_H

#include "logic/expr.h"

typedef enum { TYPE_BOOLEAN, TYPE_INTEGER, TYPE_REAL } Type;

typedef struct Term Term;

typedef enum { FAULT_OVERFLOW, FAULT_DIVISOR, FAULT_EXPONENT, FAULT_INDEX } TermFault;

// What terms are evaluated on. A fault gives the value 0 and stays in `faulty`, so one check may
// follow many evaluations.
typedef struct {
  const int64_t *integers; // booleans too, as 0 and 1
  const double *reals;     // clocks, or a trace's columns
  const void *state;       // for callbacks
  const Term *faulty;      // the first term that failed, or NULL
  TermFault fault;
} Valuation;

typedef double TermCallback(const void *context, size_t argument, Valuation *valuation);

typedef enum {
  TERM_CONSTANT, // `number`
  TERM_INTEGER,  // integers[slot], as a number
  TERM_REAL,     // reals[slot]
  TERM_ARRAY,    // `length` variables from `slot`; only a resolver's answer to an EXPR_INDEX
  TERM_ELEMENT,  // one of those, chosen by the operand; a constant index gives a plain variable
  TERM_CALLBACK,

  TERM_NEGATE,
  TERM_ADD, // two operands or more, added from the left
  TERM_SUBTRACT,
  TERM_MULTIPLY,
  TERM_DIVIDE,
  TERM_QUOTIENT,
  TERM_REMAINDER,
  TERM_MODULO,
  TERM_POWER,
  TERM_MIN, // two operands or more
  TERM_MAX,
  TERM_FUNCTION, // `function` of the operand
  TERM_HYPOT,
  TERM_CHOICE,

  // low <= integers[slot] <= high, or the opposite if `outside`. Every boolean variable, and every
  // comparison of an integer variable with a constant, becomes one.
  TERM_WITHIN,
  TERM_EQUAL, // on booleans, <=>
  TERM_UNEQUAL,
  TERM_LESS, // a > b is b < a
  TERM_AT_MOST,
  TERM_NOT,
  TERM_AND, // two operands or more, none of them an AND; evaluated from the left, as far as needed
  TERM_OR   // likewise; a => b is !a | b
} TermKind;

struct Term {
  TermKind kind;
  Type type;
  uint32_t slot;
  uint32_t count;
  int64_t low, high;    // also the range that integer arithmetic must stay in
  const Term *operands; // side by side, for the cache's sake
  union {
    double number;
    uint32_t length;
    double (*function)(double);
    struct {
      TermCallback *call;
      const void *context;
    } callback; // with `slot` as its argument
  };
  bool outside;
  uint32_t depth, size;
  const Expr *source; // NULL in a term straight from a constructor
};

// ---- Compiling

typedef struct Scope Scope;
struct Scope {
  Arena *arena;

  // Gives the meaning of an EXPR_NAME, an EXPR_INDEX (a TERM_ARRAY), a call that is not built in,
  // such as enabled(t), or an operator from EXPR_NEXT on. It answers with a constructor below, or
  // with term_compile of a definition, in this scope or another; definitions that go round in a
  // circle are caught. On failure it returns NULL with a message, to which the place is added.
  // With no resolver, only constant expressions compile.
  const Term *(*resolve)(const Scope *scope, const Expr *expr, Error *error);
  void *context;

  // As in C: a number may stand for a condition, true unless 0, and a condition for 0 or 1.
  bool lenient;

  // Integer arithmetic has 32 bits, as in PRISM and TChecker. Otherwise it goes up to 2^53.
  bool narrow;

  // All arithmetic is real, floor and ceil too, so that nothing is a fault.
  bool real;
};

const Term *term_compile(const Scope *scope, const Expr *expr, Error *error);

// Also requires a type. An integer will do for a real, and keeps its own type.
const Term *term_compile_as(const Scope *scope, const Expr *expr, Type type, Error *error);

// Also requires a constant.
bool term_compile_constant(const Scope *scope, const Expr *expr, Type type, double *value,
                           Error *error);

bool term_is_function(Span name);

// For resolvers: sets the message for a name, call or operator that means nothing here.
void term_unknown(const Expr *expr, Error *error);

const Term *term_constant(Arena *arena, Type type, double value);

// A real lies in `reals`, and the other types in `integers`.
const Term *term_variable(Arena *arena, Type type, size_t slot);
const Term *term_array(Arena *arena, Type type, size_t first_slot, size_t length);

// A condition that lies in `reals`, as 0 or 1.
const Term *term_flag(Arena *arena, size_t slot);

const Term *term_callback(Arena *arena, Type type, TermCallback *call, const void *context,
                          size_t argument);

// Calls `visit` for each variable that the term may read, perhaps more than once.
void term_variables(const Term *term, void (*visit)(void *context, bool real, size_t slot),
                    void *context);

// "a condition", "an integer", "a real number": for messages.
const char *type_name(Type type);

// ---- Evaluating

bool term_evaluate_condition(const Term *term, Valuation *valuation);
int64_t term_evaluate_integer(const Term *term, Valuation *valuation);
double term_evaluate_number(const Term *term, Valuation *valuation);

static inline bool term_within(const Term *term, const int64_t *integers) {
  const uint64_t low = (uint64_t)term->low;
  return ((uint64_t)integers[term->slot] - low <= (uint64_t)term->high - low) != term->outside;
}

static inline bool term_holds(const Term *term, Valuation *valuation) {
  return term->kind == TERM_WITHIN ? term_within(term, valuation->integers)
                                   : term_evaluate_condition(term, valuation);
}

// Of a term of any type; a condition gives 0 or 1.
static inline double term_number(const Term *term, Valuation *valuation) {
  if (term->kind == TERM_CONSTANT)
    return term->number;
  if (term->kind == TERM_REAL)
    return valuation->reals[term->slot];
  return term_evaluate_number(term, valuation);
}

// Of an integer or a condition.
static inline int64_t term_integer(const Term *term, Valuation *valuation) {
  if (term->kind == TERM_INTEGER)
    return valuation->integers[term->slot];
  if (term->kind == TERM_CONSTANT)
    return (int64_t)term->number;
  return term_evaluate_integer(term, valuation);
}

// For a term that reads only reals and cannot fail. Each row has `width` of them, side by side.
enum { TERM_MOST_ROWS = 1024 };
void term_holds_on_rows(const Term *term, const double *reals, size_t width, size_t count,
                        bool *holds);

// For assignments: the slot of a variable or an element. A bad index is a fault, and gives the
// array's first slot.
size_t term_slot(const Term *term, Valuation *valuation);

// How far a condition is from changing: positive if it holds, negative if not, and either at 0.
// x > 3 gives x - 3, && the least and || the greatest; what has no distance gives an infinity.
double term_margin(const Term *term, Valuation *valuation);

// False after a fault, with "FILE:LINE: integer overflow in x * y". Clears the fault.
bool valuation_check(Valuation *valuation, Error *error);

#endif
