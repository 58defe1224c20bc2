// What a P, R or S operator asks, read off its tree. It needs no states, so mistakes come to light
// before a model is explored. A question borrows the tree.
#ifndef ROY_MARKOV_QUESTION_H
#define ROY_MARKOV_QUESTION_H

#include "linear.h"
#include "model/probe.h"
#include "problem.h"

typedef enum {
  ASK_UNTIL, // also F, G, W and R
  ASK_NEXT,
  ASK_LINEAR, // any other path formula
  ASK_STEADY,
  ASK_REWARD_UNTIL,
  ASK_CUMULATIVE,
  ASK_INSTANT,
  ASK_LONG_RUN,
  ASK_UNSUPPORTED
} Ask;

// A path formula with one operator. The goal is to be met within the window.
typedef struct {
  const Expr *hold; // NULL for true
  const Expr *goal;
  bool goal_negated, negated;
  bool is_next;
  double from, to; // whole steps in discrete time; from > to if it is empty
  bool waits;      // the goal does not count at the start
} PathShape;

typedef struct {
  Ask ask;
  const char *obstacle; // why it is unsupported
  PathShape path;       // for I and C, only `to`; for S, only `goal`
  Linear formula;       // for ASK_LINEAR; the opposite of what is asked if path.negated
  uint32_t reward;      // in the context; ROY_NONE for time
  Role role;            // of the scheduler, or of the coalition
  const Measure *measure;
  double threshold;
} Question;

bool question_read(const Scope *scope, const Expr *measure, Question *question, Error *error);

// Sets only the path's window, from an operator's bound.
bool question_read_window(const Scope *scope, const Expr *expr, PathShape *path, Error *error);

// Sets *simple to whether the formula has this shape.
bool question_read_path(const Scope *scope, const Expr *formula, PathShape *path, bool *simple,
                        Error *error);

// Lists the conditions on states, and returns their number: the formula's literals, or else the
// path's `hold` and `goal`.
size_t question_conditions(const Question *question, Literal conditions[LINEAR_MOST_NODES]);

// Whether the coalition includes a player of the context.
bool question_includes(const Question *question, const Context *context, uint32_t player);

#endif
