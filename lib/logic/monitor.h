// The temporal monitor: it judges one formula at the first row of a trace that it is fed row by
// row. A Formula lives in its scope's arena and is shared; each thread has its own Monitor.
//
// Time is linear in the rows, whatever the windows' sizes. Memory follows the stretch of the trace
// on which a part of the formula is still open.
#ifndef ROY_LOGIC_MONITOR_H
#define ROY_LOGIC_MONITOR_H

#include "core/command.h"
#include "logic/term.h"
#include "trace/time.h"

typedef struct Formula Formula;
typedef struct Monitor Monitor;

typedef struct {
  // A row's state holds until the next row, so a window sees the moments between rows too. Time
  // is then rounded to 1e-12 from the first row.
  bool signal;
  bool margins;  // works out monitor_margin instead of a verdict
  bool explains; // keeps what monitor_reason and monitor_flags need
} FormulaOptions;

// Parts without temporal operators are compiled as terms, and so are quantifiers and measures,
// which the scope may resolve or refuse. Bounds must be constant.
const Formula *formula_compile(const Scope *scope, const Expr *expr, FormulaOptions options,
                               Error *error);

// Whether the rows' times matter.
bool formula_is_timed(const Formula *formula);

// How its absolute bounds are written: TIME_NUMBER unless one is a clock time or a date.
TimeStyle formula_time_style(const Formula *formula);

Monitor *monitor_new(const Formula *formula);
void monitor_free(Monitor *monitor);

// Starts another trace, and keeps the memory.
void monitor_reset(Monitor *monitor);

typedef enum {
  ENDING_FINITE,  // nothing follows the last row
  ENDING_FOREVER, // the last state holds for ever, and X stays on it; in signal mode only
  ENDING_CUT      // the run goes on unseen, so the verdict may stay undecided
} Ending;

// ---- Simulated runs. Times never decrease. Check the valuation for faults afterwards.

// The run enters a state. A verdict other than VERDICT_UNDECIDED is final. It comes at once, unless
// an inner operator has a window: then it may lag by an eighth of the run, or part of the window.
Verdict monitor_step(Monitor *monitor, double time, Valuation *valuation);

// In signal mode: no row comes before this time. Optional; it may save taking the next step.
Verdict monitor_hold(Monitor *monitor, double time);

// After at least one row.
Verdict monitor_finish(Monitor *monitor, Ending ending);

// ---- Recorded traces

// Takes up to TERM_MOST_ROWS. Each has `width` reals, side by side in `reals`. In signal mode the
// times must be within SIGNAL_SPAN of the first. The verdict may lag behind the rows until
// monitor_settle.
#define SIGNAL_SPAN (TIME_UNIT * 100000000000000000)
void monitor_add(Monitor *monitor, const Time *times, const double *reals, size_t width,
                 size_t count);

// Draws all conclusions from the rows so far, in time that follows the monitor's memory.
void monitor_settle(Monitor *monitor);

// Gives spare memory back, when the next rows may be long in coming. Cheap to call often.
void monitor_rest(Monitor *monitor);

Verdict monitor_verdict(const Monitor *monitor);

// True when no further row can change anything that the monitor tells.
bool monitor_is_done(const Monitor *monitor);

// After monitor_finish, with `margins`.
double monitor_margin(const Monitor *monitor);

// ---- With `explains`

typedef struct {
  uint64_t row; // from 0
  Time time;    // TIME_UNKNOWN, like a NULL for `reals`, if the row is no longer kept
  const double *reals;
} Moment;

// Borrowed from the monitor until its next call.
typedef struct {
  const Expr *part; // the smallest that accounts for the verdict
  bool holds;       // the truth of that part, as it is written
  const Term *atom; // its term, if it has no temporal operator
  Moment at;        // where it was judged
  Moment from;      // where the outermost operator looked at its operand
} Reason;

// Once there is a verdict.
Reason monitor_reason(const Monitor *monitor);

// After a finish with VERDICT_TRUE: a premise that never held, or NULL.
const Expr *monitor_idle_premise(const Monitor *monitor);

// Likewise: the pass rests on a window that reaches past the last row.
bool monitor_is_truncated(const Monitor *monitor);

// Before the first row. If the formula is a G, or a conjunction with some, the monitor calls back
// for each row at which one of them fails, as soon as it has settled that, with a reason there.
typedef void Violated(void *context, const Reason *reason);
void monitor_watch(Monitor *monitor, Violated *violated, void *context);

#endif
