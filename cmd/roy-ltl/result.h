// Writes a trace's result as one line: a new one, or a given result with the verdicts added.
#ifndef ROY_LTL_RESULT_H
#define ROY_LTL_RESULT_H

#include "roy-ltl/judgement.h"

// The experiment of traces that came without a result.
#define TRACES_EXPERIMENT "traces"

// `given` is the completed result that held the trace, or NULL.
void result_put_verdicts(Buffer *out, const Judgement *judgement, const Json *given);
void result_put_fault(Buffer *out, const Trace *trace, const Error *fault, const Json *given);

// Fails if a verdict would replace a pred that is not an earlier verdict.
bool result_check_names(const Requirements *requirements, const Json *output, Error *error);

#endif
