// Names in formulas on traces: which are defined, and how each column is read.
#ifndef ROY_LOGIC_ROWS_NAMES_H
#define ROY_LOGIC_ROWS_NAMES_H

#include "core/names.h"
#include "logic/expr.h"

// Calls that no user can write: a column read as a condition, comparisons of texts and cells,
// and a sum that must not round.
#define CALL_TRUTH " truth"
#define CALL_SAME_TEXT " same"
#define CALL_CELLS_DIFFER " differ"
#define CALL_EXACT " exact"

typedef struct {
  const Expr *expr; // settled already
  bool is_formula;  // stands only where a condition does, so a column may share its name
} Definition;

// Starts as {0}.
typedef struct {
  Names names;
  ARRAY(Definition) meanings;
  const char *time_name; // the time column, unless it is the default
} Definitions;

// False if the name is taken.
bool definitions_add(Definitions *definitions, Span name, Definition definition);
void definitions_free(Definitions *definitions);

// Writes defined names out, and marks each column that is not read as a number.
const Expr *names_settle(Arena *arena, const Definitions *definitions, const Expr *expr,
                         bool as_condition, Error *error);

// Whether a settled expression is a condition.
bool expr_is_condition(const Expr *expr);

#endif
