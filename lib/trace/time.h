// Exact time: a count of 1e-18 units, so that sums and comparisons of decimals and of epoch
// nanoseconds never round. Clock times count seconds from midnight, and dates seconds from 1970.
#ifndef ROY_TRACE_TIME_H
#define ROY_TRACE_TIME_H

#include "core/buffer.h"
#include "core/error.h"

__extension__ typedef __int128 Time;

enum { TIME_DECIMALS = 18 };
#define TIME_UNIT ((Time)1000000000000000000)

// Times lie strictly within +-TIME_LIMIT (2e19). Adding TIME_ENDLESS to one, or taking it away,
// does not overflow, and passes every other time.
#define TIME_LIMIT (TIME_UNIT * TIME_UNIT * 20)
#define TIME_ENDLESS (TIME_LIMIT * 4)

// A row's time when the trace has none that can be read, and the query does not need one.
#define TIME_UNKNOWN (-TIME_ENDLESS)

// How a time was written. Times of different styles cannot be compared.
typedef enum { TIME_NUMBER, TIME_CLOCK, TIME_DATE } TimeStyle;

// Which comes first in 01/02/2024.
typedef enum { DATES_UNKNOWN = -1, DATES_DAY_FIRST, DATES_MONTH_FIRST } DateOrder;

// Reads 12, -0.25, 1e-3, 12:30:05.25 or 2024-03-01T12:30:05.25+01:00, and dates as spreadsheets
// spell them; a date without a zone is in UTC. Digits past TIME_DECIMALS are rounded.
bool time_parse(Span text, DateOrder order, Time *time, TimeStyle *style, Error *error);

// Only the first three of those forms.
bool time_parse_number(Span text, Time *time);

// The nearest double.
double time_to_double(Time time);

// Every digit, in a form that time_parse reads back; or inf.
void time_add_text(Buffer *out, Time time, TimeStyle style);

// As put_number does: a JSON number, a string for the other styles, null for TIME_UNKNOWN.
void time_put(Buffer *out, const char *key, Time time, TimeStyle style);

#endif
