// Decides what 1.234 and 1,234 mean in each column of a CSV file.
#ifndef ROY_TRACE_CSV_NOTATION_H
#define ROY_TRACE_CSV_NOTATION_H

#include "trace/plan.h"

// Sets every field's notation, from --decimal or else from the numbers in some of the rows.
void csv_learn_notation(Plan *plan, Span rows, char separator);

#endif
