// Random formulas on irregular traces, fed in random batches, against the naive evaluator.
#include "logic/monitor.h"
#include "check.h"
#include "core/random.h"
#include "logic/parser.h"
#include "naive.h"

#ifndef CASES
#define CASES 12000
#endif

enum { MOST_ROWS = 600, SETTLING_TICKS = 60 };

// The signal's unit is its tick, so that the naive evaluator can visit every one.
typedef struct {
  Random random;
  bool signal;
  Buffer text;
  Arena arena;
  const Expr *expr;
  size_t rows;
  int ticks[MOST_ROWS];
  Time times[MOST_ROWS];
  double values[MOST_ROWS][VARIABLES];
  Points points;
} Case;

static Case it;

static unsigned below(unsigned bound) { return (unsigned)random_below(&it.random, bound); }

static void add_bound(void) {
  const unsigned kind = below(7), low = below(2) * below(5), high = low + below(7);
  if (kind < 2)
    return;
  const char *const unit = kind == 2 ? "" : it.signal ? "e-12" : "e-1";
  buffer_printf(&it.text, "%s[%u%s,", kind == 2 ? "#" : kind == 3 ? "@" : "", low, unit);
  if (below(5))
    buffer_printf(&it.text, "%u%s]", high, unit);
  else
    buffer_add_text(&it.text, "inf]");
}

static void add_formula(unsigned depth) {
  static const char *const operators[] = {"!", "X", "Y", "F", "G", "O",  "H",  "F",  "G",
                                          "U", "S", "U", "W", "R", "&&", "||", "->", "<->"};
  const unsigned choice = below(LENGTH(operators));
  buffer_add_char(&it.text, '(');
  if (depth == 0 || below(8) == 0) {
    buffer_printf(&it.text, "%c %s %u", 'a' + below(VARIABLES), below(2) ? ">" : "<=", below(4));
  } else {
    if (choice >= 9)
      add_formula(depth - 1);
    buffer_printf(&it.text, " %s", operators[choice]);
    if (choice >= 3 && choice < 14)
      add_bound();
    add_formula(depth - 1);
  }
  buffer_add_char(&it.text, ')');
}

static void make_rows(size_t most) {
  const unsigned calm = 1 + below(2) * below((unsigned)most / 4 + 1), stride = 2 + below(4);
  it.rows = 1 + below((unsigned)most);
  for (size_t i = 0; i < it.rows; i++) {
    it.ticks[i] = (i ? it.ticks[i - 1] : 0) + (int)below(stride);
    it.times[i] = it.ticks[i] * (it.signal ? TIME_UNIT / 1000000000000 : TIME_UNIT / 10);
    for (size_t j = 0; j < VARIABLES; j++)
      it.values[i][j] = i == 0 || below(calm) == 0 ? below(5) : it.values[i - 1][j];
  }
}

static void start_case(uint64_t seed, bool signal, size_t most_rows, const char *prefix) {
  it.random = random_stream(seed, signal, most_rows);
  it.signal = signal;
  it.text.length = 0;
  arena_free(&it.arena);
  buffer_add_text(&it.text, prefix);
  add_formula(1 + below(4));
  Error error;
  it.expr = parse_text(&it.arena, buffer_span(&it.text), DIALECT_TRACE, NULL, 1, &error);
  buffer_printf(&it.text, ", seed %llu", (unsigned long long)seed);
  buffer_string(&it.text);
  make_rows(most_rows);
}

static const Points *points_of(size_t rows, End end, bool margins) {
  Points *const points = &it.points;
  points->count = 0;
  points->end = end;
  points->margins = margins;
  points->unit = it.signal ? 1e-12 : 0.1;
  for (size_t i = 0; i < rows; i++) {
    const int start = it.ticks[i], stays = end == END_FOREVER ? SETTLING_TICKS : 0;
    const int next = !it.signal ? start : i + 1 < rows ? it.ticks[i + 1] : start + stays;
    for (int time = start; time == start || time < next; time++)
      points->points[points->count++] =
          (Point){time, (int)i, time == start, time + 1 >= next, it.values[i]};
  }
  return points;
}

static Range expected(const Expr *expr, size_t rows, End end, bool margins, size_t point) {
  Range *const values = naive(points_of(rows, end, margins), expr);
  const Range value = values[point];
  free(values);
  return value;
}

static Verdict verdict_of(Range value) {
  return value.of[0] > 0 ? VERDICT_TRUE : value.of[1] < 0 ? VERDICT_FALSE : VERDICT_UNDECIDED;
}

static const Term *resolve(const Scope *scope, const Expr *expr, Error *error) {
  (void)error;
  return term_variable(scope->arena, TYPE_REAL, (size_t)(expr->name.text[0] - 'a'));
}

static Monitor *monitor_of(bool margins, bool explains) {
  const Scope scope = {.arena = &it.arena, .resolve = resolve};
  Error error;
  return monitor_new(
      formula_compile(&scope, it.expr, (FormulaOptions){it.signal, margins, explains}, &error));
}

static void feed(Monitor *monitor) {
  const unsigned most = 1 + below(2) * below(40);
  for (size_t first = 0, count; first < it.rows; first += count) {
    count = 1 + below(most);
    count = count < it.rows - first ? count : it.rows - first;
    monitor_add(monitor, it.times + first, it.values[first], VARIABLES, count);
    if (below(2))
      monitor_settle(monitor);
    if (below(4) == 0)
      monitor_rest(monitor);
  }
}

static void check_reason(const Reason *reason) {
  const size_t row = (size_t)reason->at.row;
  REQUIRE(row < it.rows);
  CHECKF(!reason->at.reals || (reason->at.reals[0] == it.values[row][0] &&
                               (it.signal || reason->at.time == it.times[row])),
         "the wrong row's values: %s", it.text.text);
  if (!reason->atom || it.signal)
    return;
  const bool truth = expected(reason->part, it.rows, END_FINITE, false, row).of[0] > 0;
  CHECKF(truth == (reason->holds != reason->part->inverted), "an untrue reason: %s", it.text.text);
}

static void check_whole_trace(End end) {
  const Ending ending = end == END_FOREVER ? ENDING_FOREVER : ENDING_FINITE;
  const Verdict verdict = verdict_of(expected(it.expr, it.rows, end, false, 0));
  Monitor *const explaining = monitor_of(false, true), *const measuring = monitor_of(true, false);
  feed(explaining);
  CHECKF(monitor_finish(explaining, ending) == verdict, "verdict: %s", it.text.text);
  const Reason reason = monitor_reason(explaining);
  check_reason(&reason);
  feed(measuring);
  monitor_finish(measuring, ending);
  CHECKF(monitor_margin(measuring) == expected(it.expr, it.rows, end, true, 0).of[0], "margin: %s",
         it.text.text);
  monitor_free(explaining);
  monitor_free(measuring);
}

static void rows(void) {
  for (uint64_t seed = 0; seed < CASES; seed++) {
    start_case(seed, false, 16, "");
    check_whole_trace(END_FINITE);
  }
}

static void signals(void) {
  for (uint64_t seed = 0; seed < CASES / 4; seed++) {
    start_case(seed, true, 10, "");
    check_whole_trace(END_FINITE);
    check_whole_trace(END_FOREVER);
  }
}

// Long enough for the monitor to drop rows on the way.
static void long_traces(void) {
  for (uint64_t seed = 0; seed < CASES / 200; seed++) {
    start_case(seed, seed % 4 == 0, seed % 4 ? MOST_ROWS : MOST_ROWS / 2 - 20,
               seed % 2 ? "G" : "F G");
    check_whole_trace(END_FINITE);
  }
}

// Rows that keep unbounded operators waiting for long: one variable is noisy and the others rare.
static void feed_waiting(Monitor *const *monitors, size_t count) {
  enum { BATCHES = 60, BATCH_ROWS = 512 };
  const unsigned noisy = below(VARIABLES), rarity = 2000 + below(20000);
  double usual[VARIABLES];
  for (size_t j = 0; j < VARIABLES; j++)
    usual[j] = 4 * below(2);
  for (size_t batch = 0; batch < BATCHES; batch++) {
    for (size_t i = 0; i < BATCH_ROWS; i++) {
      it.times[i] = (Time)(batch * BATCH_ROWS + i) * TIME_UNIT / 10;
      for (size_t j = 0; j < VARIABLES; j++)
        it.values[i][j] = j == noisy || below(rarity) == 0 ? below(4000) / 1001.0 : usual[j];
    }
    for (size_t i = 0; i < count; i++)
      monitor_add(monitors[i], it.times, it.values[0], VARIABLES, BATCH_ROWS);
  }
}

// Too long for the naive evaluator, but a signal, which is never thinned, means the same here.
static void long_waits(void) {
  static const char *const shapes[] = {"G(_ -> F _)",           "G(_ -> (_ U _))",
                                       "G(_ -> X G(_ -> F _))", "F(_ && X(_ U (_ && X F _)))",
                                       "(_ -> F _) U G _",      "F(_ && (F _ <-> G _))"};
  for (uint64_t seed = 0; seed < CASES / 200; seed++) {
    start_case(seed, false, 1, "");
    it.text.length = 0;
    for (const char *at = shapes[seed % LENGTH(shapes)]; *at; at++)
      if (*at != '_')
        buffer_add_char(&it.text, *at);
      else
        buffer_printf(&it.text, "(%c %c %u.5)", 'a' + below(VARIABLES), "<>"[below(2)], below(4));
    Error error;
    it.expr = parse_text(&it.arena, buffer_span(&it.text), DIALECT_TRACE, NULL, 1, &error);
    Monitor *monitors[] = {monitor_of(false, true), monitor_of(true, false), NULL};
    it.signal = true;
    monitors[2] = monitor_of(true, false);
    feed_waiting(monitors, LENGTH(monitors));
    for (size_t i = 0; i < LENGTH(monitors); i++)
      monitor_finish(monitors[i], ENDING_FINITE);
    CHECKF(monitor_verdict(monitors[0]) == monitor_verdict(monitors[2]) &&
               monitor_margin(monitors[1]) == monitor_margin(monitors[2]),
           "%s, seed %d", buffer_string(&it.text), (int)seed);
    for (size_t i = 0; i < LENGTH(monitors); i++)
      monitor_free(monitors[i]);
  }
}

// No later than three-valued logic knows it, and never wrong.
static void check_run(Monitor *monitor, End end) {
  const Verdict final = verdict_of(expected(it.expr, it.rows, end, false, 0));
  const double unit = it.signal ? 1e-12 : 0.1;
  const bool holds = below(2);
  monitor_reset(monitor);
  for (size_t i = 0; i < it.rows; i++) {
    if (holds && i > 0)
      CHECKF(monitor_hold(monitor, it.ticks[i] * unit) != (Verdict)!final, "wrong hold: %s",
             it.text.text);
    const Verdict verdict =
        monitor_step(monitor, it.ticks[i] * unit, &(Valuation){.reals = it.values[i]});
    CHECKF(verdict == final || verdict == VERDICT_UNDECIDED, "too early: %s", it.text.text);
    if (verdict == VERDICT_UNDECIDED && !it.signal && it.expr->size < 12)
      CHECKF(verdict_of(expected(it.expr, i + 1, END_OPEN, false, 0)) == verdict, "too late: %s",
             it.text.text);
  }
  CHECKF(monitor_finish(monitor, end == END_FOREVER ? ENDING_FOREVER : ENDING_FINITE) == final,
         "run: %s", it.text.text);
}

static void runs(void) {
  for (uint64_t seed = 0; seed < CASES / 4; seed++) {
    start_case(seed, seed % 2, 8, "");
    Monitor *const monitor = monitor_of(false, false);
    check_run(monitor, END_FINITE);
    make_rows(8);
    check_run(monitor, it.signal ? END_FOREVER : END_FINITE);
    monitor_free(monitor);
  }
}

static void count_violation(void *context, const Reason *reason) {
  ((unsigned *)context)[reason->at.row]++;
}

static void each_violation_is_told_once(void) {
  for (uint64_t seed = 0; seed < CASES / 4; seed++) {
    start_case(seed, false, seed % 50 ? 30 : MOST_ROWS, "G");
    unsigned told[MOST_ROWS] = {0};
    Monitor *const monitor = monitor_of(false, true);
    monitor_watch(monitor, count_violation, told);
    feed(monitor);
    monitor_finish(monitor, ENDING_FINITE);
    Range *const body = naive(points_of(it.rows, END_FINITE, false), it.expr->operands[0]);
    for (size_t i = 0; i < it.rows; i++)
      CHECKF(told[i] == (body[i].of[0] < 0), "row %zu: %s", i, it.text.text);
    free(body);
    monitor_free(monitor);
  }
}

int main(void) {
  RUN(rows);
  RUN(signals);
  RUN(long_traces);
  RUN(long_waits);
  RUN(runs);
  RUN(each_violation_is_told_once);
  arena_free(&it.arena);
  buffer_free(&it.text);
  return checks_done();
}
