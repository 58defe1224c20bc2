// Numbers to and from text, independent of the locale.
#ifndef ROY_CORE_NUMBER_H
#define ROY_CORE_NUMBER_H

#include "core/buffer.h"

// All of the text must be the number. A leading + is allowed, and so are inf and nan in any case.
// A decimal beyond a double's range becomes an infinity or zero.
bool number_parse(Span text, double *value);

// Exact or false: 1e6 and 3.0 are integers; 1.5 and 1e30 are not.
bool integer_parse(Span text, int64_t *value);
bool unsigned_parse(Span text, uint64_t *value);

// The shortest text that reads back, whole numbers below 2^53 as integers; or inf, -inf, nan.
void buffer_add_number(Buffer *buffer, double value);
void buffer_add_integer(Buffer *buffer, int64_t value);
void buffer_add_unsigned(Buffer *buffer, uint64_t value);

#endif
