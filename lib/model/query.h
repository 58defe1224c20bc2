// A query and its answer. The query borrows its text and its tree, and owns its answer.
#ifndef ROY_MODEL_QUERY_H
#define ROY_MODEL_QUERY_H

#include "core/buffer.h"
#include "logic/expr.h"

// Each query has one kind. Translations and solutions name the kinds they serve, as a mask.
typedef enum {
  QUERY_SPACE = 1 << 0,       // --space
  QUERY_GRAPH = 1 << 1,       // --graph of the states
  QUERY_REACH = 1 << 2,       // EF or AG of a condition
  QUERY_BOUND = 1 << 3,       // sup or inf
  QUERY_LINEAR = 1 << 4,      // other CTL that one run decides: EG, AF, until, AG(p -> AF q)
  QUERY_DEADLINE = 1 << 5,    // one path operator with a time window, perhaps under EF or AG
  QUERY_BRANCHING = 1 << 6,   // any other CTL
  QUERY_PROBABILITY = 1 << 7, // one P, without min, max or players, over a path formula
  QUERY_QUANTITY = 1 << 8,    // anything else with P, R, S, filter or players
  QUERY_CONTROL = 1 << 9,     // CTL under --controllable
} QueryKind;

enum {
  QUERY_ON_THE_FLY = QUERY_SPACE | QUERY_GRAPH | QUERY_REACH | QUERY_BOUND,
  QUERY_ANY = (1 << 10) - 1
};

typedef enum { METHOD_EXACT, METHOD_NUMERIC, METHOD_STATISTICAL } Method;

typedef enum { ANSWER_UNDECIDED, ANSWER_FALSE, ANSWER_TRUE, ANSWER_NUMBER } AnswerValue;

typedef struct {
  AnswerValue value;
  double number;
  bool bounded; // lo and hi are set; an undecided answer may have them too
  double lo, hi;
  Method method;
  bool final;     // undecided, but no other route may be tried
  Buffer witness; // a JSON array of rows, or empty
  Buffer fields;  // further members of the record, as "a":1,"b":2: use put_*
  Buffer note;    // why it is undecided, or what else the user should know
} Answer;

// The time window of a QUERY_DEADLINE.
typedef struct {
  double from, to; // `to` may be INFINITY
  bool from_open, to_open;
  bool universal; // all runs must meet it, so the watch looks for one that misses it
  bool floating;  // it is under EF or AG, so its watch may start at any moment
} Window;

typedef struct {
  Span name, text; // the name may be empty
  const Expr *expr;
  QueryKind kind;
  Window window;
  bool knows; // it has a K, so its route must end in a model with CAN_KNOW
  Answer answer;
} Query;

typedef ARRAY(Query) Queries;

// Queries that share a route, and a window if they have one.
typedef struct {
  Query **items;
  size_t count;
} Batch;

static inline void answer_free(Answer *answer) {
  buffer_free(&answer->witness);
  buffer_free(&answer->fields);
  buffer_free(&answer->note);
  *answer = (Answer){0};
}

static inline void answer_truth(Answer *answer, bool truth) {
  answer->value = truth ? ANSWER_TRUE : ANSWER_FALSE;
}

static inline void answer_bounds(Answer *answer, double lo, double hi) {
  answer->bounded = true;
  answer->lo = lo;
  answer->hi = hi;
}

static inline void answer_number(Answer *answer, double number, double lo, double hi) {
  answer->value = ANSWER_NUMBER;
  answer->number = number;
  answer_bounds(answer, lo, hi);
}

#endif
