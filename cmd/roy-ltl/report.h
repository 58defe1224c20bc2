// The text views.
#ifndef ROY_LTL_REPORT_H
#define ROY_LTL_REPORT_H

#include "roy-ltl/ruling.h"

// A trace's verdicts, one for each name; or what went wrong, if `rulings` is NULL.
void report_trace(Buffer *out, Span trace, const Names *names, const Ruling *rulings, Span fault);

// A verdict or violation record.
void report_news(Buffer *out, const Json *record);

// The suite's first line, and then a paragraph for each suite record.
void report_heading(Buffer *out, size_t failing, size_t requirements, uint64_t traces,
                    uint64_t errors);
void report_requirement(void *context, const Json *record, Buffer *out);

#endif
