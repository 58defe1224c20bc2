// The temporal monitor: it judges one formula at the first row of a trace that it is fed row by
// row. A Formula lives in its scope's pool and is shared; each thread has its own Monitor.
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

// The run enters a state. A verdict other than VERDICT_UNDECIDED is final. It comes at once, but
// for nested windows that hold many changes, where it may lag by a fraction of the window.
Verdict monitor_step(Monitor *monitor, double time, Valuation *valuation);

// In signal mode: no row comes before this time. Optional; it may save taking the next step.
Verdict monitor_hold(Monitor *monitor, double time);

// After at least one row.
Verdict monitor_finish(Monitor *monitor, Ending ending);

#endif
