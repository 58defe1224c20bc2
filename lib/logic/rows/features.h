// The bridge from a trace's rows to terms. Each column, derivative, running aggregate and area
// test of a formula is a feature, with a slot among the reals that its terms read.
#ifndef ROY_LOGIC_ROWS_FEATURES_H
#define ROY_LOGIC_ROWS_FEATURES_H

#include "logic/rows/exact.h"
#include "trace/coverage.h"
#include "trace/trace.h"

_Static_assert((int)MAX_BATCH_ROWS <= (int)TERM_MOST_ROWS, "terms take a batch at once");

// What the reader must bring, for any number of formulas. Starts as {0}; free `columns.items`.
typedef struct {
  ARRAY(Column) columns;
  bool position;
} Needs;

size_t needs_column(Needs *needs, Span name, ColumnKind kind);

typedef enum {
  FEATURE_NUMBER,
  FEATURE_TRUTH,
  FEATURE_TEXT, // the start of a cell's text, in TEXT_SLOTS slots, to be shown
  FEATURE_SAME_TEXT,
  FEATURE_CELLS_DIFFER,
  FEATURE_EXACT,
  FEATURE_DIFFERENCE,
  FEATURE_MIN,
  FEATURE_MAX,
  FEATURE_SUM,
  FEATURE_AVERAGE,
  FEATURE_INSIDE,
  FEATURE_COVERED
} FeatureKind;

enum { TEXT_SLOTS = 8 };

typedef struct {
  FeatureKind kind;
  const Expr *expr;
  Span name; // for people
  size_t slot;
  size_t columns[2]; // among the needs; SIZE_MAX for `text`
  Span text;
  const Term *value, *condition; // either may be NULL
  const Area *area;
  const ExactSum *sum; // where it has no exact value, `value` stands in
} Feature;

// Set the first three fields and leave the rest zero; free `list.items`.
typedef struct {
  Needs *needs;
  const Areas *areas;
  bool shown; // keeps texts for explanations

  ARRAY(Feature) list; // each after those that it reads
  bool may_fail;
  size_t width; // slots, counting slot 0, which holds the row's line
} Features;

// A scope for trees that names_settle has been over. Compiling in it adds features.
Scope features_scope(Features *features, Arena *arena);

// ---- On one trace

typedef struct FeatureState FeatureState;

FeatureState *feature_states_new(const Features *features);
void feature_states_free(const Features *features, FeatureState *states);

// Writes `width` reals for each row. Fails where two cells cannot be compared.
bool features_fill(const Features *features, FeatureState *states, const Trace *trace,
                   const Rows *rows, double *reals, Error *error);

// Of a FEATURE_TEXT in one row's reals.
Span feature_text(const Feature *feature, const double *reals);

#endif
