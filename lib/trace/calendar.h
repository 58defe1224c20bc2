// Clock times and dates.
#ifndef ROY_TRACE_CALENDAR_H
#define ROY_TRACE_CALENDAR_H

#include "trace/cell.h"

CellReading calendar_parse(Span text, DateOrder order, Time *time, TimeStyle *style);

#endif
