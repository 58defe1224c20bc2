// Sums, differences and comparisons of times, without rounding. A double cannot tell epoch
// nanoseconds apart, and makes 0.4 - 0.1 more than 0.3.
#ifndef ROY_LOGIC_ROWS_EXACT_H
#define ROY_LOGIC_ROWS_EXACT_H

#include "logic/term.h"
#include "trace/trace.h"

// No sum of this many times overflows.
enum { EXACT_MOST_PARTS = 6 };

typedef enum { PART_CONSTANT, PART_CELL, PART_LEAST, PART_GREATEST } PartKind;

typedef struct {
  PartKind kind;
  bool negative;
  Time constant;
  const Expr *cell, *where; // `where` may be NULL

  // For whoever compiles the sum to fill in.
  size_t column; // a COLUMN_EITHER
  const Term *condition;
} Part;

typedef struct {
  Part parts[EXACT_MOST_PARTS];
  size_t count;
} ExactSum;

// False unless the expression only adds and subtracts literals, columns and their min and max.
bool exact_sum_of(const Expr *expr, ExactSum *sum);

// Whether it reads the time column, or sets a column against a number too long for a double.
// `time_name` is NULL for the default.
bool exact_sum_is_needed(const ExactSum *sum, const char *time_name);

// On one trace. Starts as {0}.
typedef struct {
  Time extremes[EXACT_MOST_PARTS];
  bool seen[EXACT_MOST_PARTS];
  bool lost; // an extreme may be a value that is no Time
} ExactState;

// For each row in turn. False, with *value left alone, if a part has no exact value there.
bool exact_sum_at(const ExactSum *sum, ExactState *state, const Trace *trace, const Rows *rows,
                  size_t row, const double *reals, double *value);

#endif
