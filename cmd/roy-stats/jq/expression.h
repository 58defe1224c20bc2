// A user's jq expression, run on results. Besides a result's own fields it may read the short
// names .sample, .preds and .aux. libjq's values cannot be shared, so each thread has its own.
#ifndef ROY_STATS_JQ_EXPRESSION_H
#define ROY_STATS_JQ_EXPRESSION_H

#include "roy-stats/shapes.h"

typedef struct Expression Expression;

// Borrows the program.
Expression *expression_new(const char *program, Error *error);
void expression_free(Expression *expression);

typedef enum {
  YIELD_VALUE,   // no output at all counts as null
  YIELD_RAISED,  // the program raised an error on this result
  YIELD_SEVERAL, // more than one output
} Yield;

// The value, or else a string that says what went wrong, lasts until the next call or the record's
// end. It has only its `type` and `text`.
Yield expression_run(Expression *expression, const Parsed *result, Json *value);

// Adds the parts of the result that the expression can read.
void expression_want(const Expression *expression, const Parsed *result, JsonList *wanted);

#endif
