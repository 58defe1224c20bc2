// A condition on each row of a trace, given the rows so far: a formula without temporal operators.
#ifndef ROY_LOGIC_CONDITION_H
#define ROY_LOGIC_CONDITION_H

#include "trace/areas.h"
#include "trace/trace.h"

typedef struct Condition Condition;
typedef struct ConditionRun ConditionRun;

// Borrows the areas. `time_name` is NULL for the default time column.
Condition *condition_compile(Span text, const Areas *areas, const char *time_name, Error *error);
void condition_free(Condition *condition);

// Sets the query's columns, which it borrows, and needs_position if the condition does.
void condition_query(const Condition *condition, TraceQuery *query);

// One for each trace.
ConditionRun *condition_run_new(const Condition *condition);
void condition_run_free(ConditionRun *run);

// Writes a truth for each row. Fails, with file and line, where two cells cannot be compared.
bool condition_run_rows(ConditionRun *run, const Trace *trace, const Rows *rows, bool *holds,
                        Error *error);

#endif
