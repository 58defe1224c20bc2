// Matches what a query asks for with the columns that an input has.
#ifndef ROY_TRACE_PLAN_H
#define ROY_TRACE_PLAN_H

#include "core/names.h"
#include "trace/cell.h"
#include "trace/trace.h"

#define NO_SOURCE SIZE_MAX

typedef ARRAY(Span) Spans;

// Something to read from each row.
typedef struct {
  Span name;
  ColumnKind kind;
  size_t source; // its cell: a place in the CSV header or in Plan.keys, or NO_SOURCE
  Notation notation;
  bool is_axis;
} Field;

// Starts as {0}. It owns all but the query, and threads may share it once it is made.
typedef struct {
  const TraceQuery *query;
  bool is_json;
  Names spellings;
  Spans header; // the CSV header, or the first JSON row's keys
  Names keys;   // what to look up in each JSON row
  ARRAY(Column) columns;
  ARRAY(Field) fields; // the columns, then the axes
  size_t axes[AXES];   // indexes into `fields`, or NO_SOURCE
  Field time, split;
  bool counts_rows; // --time ''
} Plan;

// A JSON row may lack keys that later ones have, so only a CSV header can fail. `split` says
// whether rows may name their trace.
bool plan_make(Plan *plan, const TraceQuery *query, const Spans *header, bool is_json, bool split,
               Error *error);

// From then on, rows give nothing but the name of their trace.
void plan_keep_only_split(Plan *plan);

void plan_free(Plan *plan);

// How many of the names that the query uses are in a CSV header, and whether none that it
// requires is missing.
size_t plan_matches(const TraceQuery *query, const Spans *header, bool *complete);

bool plan_has_column(const Plan *plan, const Field *field);

// Says that the field's column is not there, and what to do about it.
void plan_explain_absence(const Plan *plan, const Field *field, Error *error);

#endif
