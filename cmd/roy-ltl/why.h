// The explanation of a verdict or a violation: as JSON, and as a phrase made from that.
#ifndef ROY_LTL_WHY_H
#define ROY_LTL_WHY_H

#include "roy-ltl/requirements.h"

// Adds row, line, time, part, holds, values and from to the object that is open.
void why_put(Buffer *out, const Requirement *requirement, const Trace *trace, const Reason *given);

// "at time 3 (line 5): x > 0 is false; x = -1", from an object with those fields.
void why_describe(Buffer *out, const Json *why);

#endif
