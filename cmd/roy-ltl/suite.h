// --suite: each formula's counts over all traces, and a few of the traces that fail it.
#ifndef ROY_LTL_SUITE_H
#define ROY_LTL_SUITE_H

#include "core/records.h"
#include "roy-ltl/requirements.h"
#include "roy-ltl/ruling.h"

typedef struct Suite Suite;

// Borrows the requirements.
Suite *suite_new(const Requirements *requirements);
void suite_free(Suite *suite);

// With one ruling for each requirement, or NULL for a trace that could not be judged.
void suite_add(Suite *suite, Span trace, const Ruling *rulings);

bool suite_write(Suite *suite, Format format, Error *error);

#endif
