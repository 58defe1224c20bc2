// Taking rows, and deciding when to settle.
#include "logic/monitor/state.h"

enum {
  WORTH_SETTLING = 128, // half as many rows outweigh the fixed cost
  LAG_FRACTION = 8,     // of a run so far: how long one with sliding windows may go unsettled
  CHEAP_SETTLING = 32,  // what a run may go over again for each row
  MOST_QUIET_ROWS = 256 // then a run settles even without news, to drop its rows
};

Monitor *monitor_new(const Formula *formula) {
  Monitor *const monitor = allocate(1, sizeof *monitor);
  monitor->formula = formula;
  monitor->timeline.signal = formula->options.signal;
  monitor->states = allocate(formula->node_count, sizeof *monitor->states);
  if (formula->options.explains)
    monitor->memos = allocate(formula->node_count, sizeof *monitor->memos);
  RESERVE(monitor->timeline.reals, 1);
  monitor->states[0].track.tail = value_of(true);
  track_append(&monitor->states[0].track, 0, value_of(true));
  monitor_reset(monitor);
  return monitor;
}

void monitor_free(Monitor *monitor) {
  if (!monitor)
    return;
  for (size_t i = 0; i < monitor->formula->node_count; i++) {
    free(monitor->states[i].track.items);
    if (monitor->memos) {
      free(monitor->memos[i].reals);
      free(monitor->memos[i].reported.items);
    }
  }
  for (size_t i = 0; i < 2; i++) {
    free(monitor->candidates[i].items);
    free(monitor->scratch[i].items);
  }
  free(monitor->timeline.rows.items);
  free(monitor->timeline.reals.items);
  free(monitor->atoms.items);
  free(monitor->memos);
  free(monitor->states);
  free(monitor);
}

void monitor_reset(Monitor *monitor) {
  Timeline *const timeline = &monitor->timeline;
  timeline->finished = timeline->forever = false;
  timeline->end = timeline->added = monitor->rested = 0;
  monitor->thinned = 0;
  timeline->rows.count = 0;
  monitor->atoms.count = monitor->kept = monitor->unsettled = 0;
  monitor->rows_limit = MOST_QUIET_ROWS;
  monitor->stirred = true;
  monitor->done = monitor->slides = false;
  for (size_t i = 1; i < monitor->formula->node_count; i++) {
    const Node *const node = &monitor->formula->nodes[i];
    NodeState *const state = &monitor->states[i];
    state->track.count = 0;
    state->open = state->needed = state->used = state->closes = 0;
    state->live = true;
    state->value = VALUE_UNKNOWN;
    state->best = -INFINITY;
    state->least = INFINITY;
    if (node->kind == NODE_ATOM)
      PUSH(monitor->atoms, (LiveAtom){node->atom, &state->track});
    if (monitor->memos)
      monitor->memos[i].reported.count = 0;
  }
}

void monitor_watch(Monitor *monitor, Violated *violated, void *context) {
  monitor->violated = violated;
  monitor->context = context;
}

static void update(Monitor *monitor, size_t index) {
  const Node *const node = &monitor->formula->nodes[index];
  NodeState *const state = &monitor->states[index];
  const Position end = monitor->timeline.end;
  const Position from =
      node->kind == NODE_SINCE ? state->open : position_max(state->open, state->needed);
  switch (node->kind) {
  case NODE_ATOM:
    update_atom(monitor, node, state);
    state->open = end;
    return;
  case NODE_RANGE:
    update_range(monitor, node, state, from);
    state->open = end;
    return;
  case NODE_FIRST_UNTIL:
    update_first_until(monitor, index);
    return;
  case NODE_FIRST_AND:
    state->value = value_and(monitor_value(monitor, node->operands[0]),
                             monitor_value(monitor, node->operands[1]));
    return;
  case NODE_AND:
    update_and(monitor, node, state, from);
    break;
  case NODE_WINDOW:
    update_window(monitor, node, state, from);
    monitor->slides = true;
    break;
  case NODE_UNTIL:
    update_until(monitor, node, state, from);
    break;
  case NODE_SINCE:
    update_since(monitor, node, state);
    break;
  }
  state->open = track_first_open(&state->track, from, end);
}

static void update_all(Monitor *monitor) {
  monitor->stirred = monitor->slides = false;
  monitor->unsettled = 0;
  monitor->wakes[BY_TIME] = monitor->wakes[BY_ROWS] = TIME_ENDLESS;
  for (size_t i = 1; i < monitor->formula->node_count; i++)
    if (monitor->states[i].live)
      update(monitor, i);
}

void monitor_settle(Monitor *monitor) {
  if (monitor->done || monitor->timeline.added == 0)
    return;
  update_all(monitor);
  release_unneeded(monitor);
}

Verdict monitor_verdict(const Monitor *monitor) {
  const Value value = monitor_value(monitor, monitor->formula->root);
  return value.low > 0 ? VERDICT_TRUE : value.high < 0 ? VERDICT_FALSE : VERDICT_UNDECIDED;
}

bool monitor_is_done(const Monitor *monitor) { return monitor->done; }

// Adding zero turns a negative zero into a plain one.
double monitor_margin(const Monitor *monitor) {
  return monitor_value(monitor, monitor->formula->root).low + 0.0;
}

Verdict monitor_finish(Monitor *monitor, Ending ending) {
  Timeline *const timeline = &monitor->timeline;
  timeline->finished = ending != ENDING_CUT;
  timeline->forever = ending == ENDING_FOREVER && timeline->signal;
  if (timeline->forever)
    timeline->end = POSITION_FAR;
  if (!monitor->done && timeline->added)
    update_all(monitor);
  monitor->done = true;
  return monitor_verdict(monitor);
}

// ---- Recorded traces

static void add_truths(LiveAtom atom, const Row *rows, const double *reals, size_t width,
                       size_t count) {
  bool holds[TERM_MOST_ROWS];
  uint16_t changes[TERM_MOST_ROWS];
  term_holds_on_rows(atom.term, reals, width, count, holds);
  track_append(atom.track, rows[0].on[BY_POSITION], value_of(holds[0]));
  // Written either way, since a branch on noisy data would often be mispredicted.
  size_t change_count = 0;
  for (size_t i = 1; i < count; i++) {
    changes[change_count] = (uint16_t)i;
    change_count += holds[i] != holds[i - 1];
  }
  for (size_t i = 0; i < change_count; i++)
    PUSH(*atom.track, (Segment){rows[changes[i]].on[BY_POSITION], value_of(holds[changes[i]])});
}

static void add_margins(LiveAtom atom, const Row *rows, const double *reals, size_t width,
                        size_t count) {
  for (size_t i = 0; i < count; i++)
    track_append(atom.track, rows[i].on[BY_POSITION],
                 value_exactly(term_margin(atom.term, &(Valuation){.reals = reals + i * width})));
}

void monitor_add(Monitor *monitor, const Time *times, const double *reals, size_t width,
                 size_t count) {
  Timeline *const timeline = &monitor->timeline;
  if (monitor->done)
    return;
  const size_t first = timeline->rows.count;
  timeline_add_all(timeline, times, count);
  if (monitor->memos) {
    timeline->width = width;
    RESERVE(timeline->reals, (first + count) * width);
    memcpy(timeline->reals.items + first * width, reals, count * width * sizeof *reals);
  }
  for (size_t i = 0; i < monitor->atoms.count; i++)
    (monitor->formula->options.margins ? add_margins : add_truths)(
        monitor->atoms.items[i], timeline->rows.items + first, reals, width, count);
  monitor->unsettled += count;
  if (2 * monitor->unsettled >= monitor->kept + WORTH_SETTLING)
    monitor_settle(monitor);
}

static void *fitted(void *items, size_t *capacity, size_t count, size_t size) {
  if (*capacity <= 2 * count + 4)
    return items;
  *capacity = count + 1;
  return reallocate(items, *capacity, size);
}

#define FIT(array, kept)                                                                           \
  ((array).items = fitted((array).items, &(array).capacity, (kept), sizeof *(array).items))

void monitor_rest(Monitor *monitor) {
  Timeline *const timeline = &monitor->timeline;
  if (2 * (size_t)(timeline->added - monitor->rested) < monitor->kept + WORTH_SETTLING)
    return;
  monitor->rested = timeline->added;
  monitor->rows_limit = 0;
  monitor_settle(monitor);
  if (monitor->done)
    timeline->rows.count = 0;
  FIT(timeline->rows, timeline->rows.count);
  FIT(timeline->reals, timeline->rows.count * timeline->width);
  for (size_t i = 1; i < monitor->formula->node_count; i++) {
    Track *const track = &monitor->states[i].track;
    track->count = monitor->states[i].live ? track->count : 0;
    FIT(*track, track->count);
  }
  for (size_t i = 0; i < 2; i++) {
    FIT(monitor->scratch[i], 0);
    FIT(monitor->candidates[i], 0);
  }
}

// ---- Simulated runs

// The whole part apart, so that it stays exact.
static Time run_time(const Monitor *monitor, double time) {
  const double longest = (double)SIGNAL_SPAN / (double)TIME_UNIT;
  const double elapsed = lesser(time - monitor->first_time, longest);
  const int64_t whole = (int64_t)elapsed, ticks_per_unit = (int64_t)(TIME_UNIT / TIME_PER_TICK);
  const double fraction = (elapsed - (double)whole) * (double)ticks_per_unit;
  return (Time)whole * ticks_per_unit + (int64_t)(2 * fraction + 1) / 2;
}

// Any row may move a window, and settling after each would cost more than simulating does.
static bool is_due(const Monitor *monitor) {
  if (!monitor->slides)
    return monitor->stirred ? monitor->kept <= CHEAP_SETTLING * monitor->unsettled
                            : monitor->unsettled >= MOST_QUIET_ROWS + monitor->kept;
  return monitor->kept <= CHEAP_SETTLING * monitor->unsettled &&
         (monitor->unsettled >= MOST_QUIET_ROWS ||
          LAG_FRACTION * (int64_t)monitor->unsettled >= monitor->timeline.added);
}

static inline Verdict settle_if_due(Monitor *monitor, Time now) {
  monitor->stirred |=
      now >= monitor->wakes[BY_TIME] || monitor->timeline.added >= monitor->wakes[BY_ROWS];
  if (!is_due(monitor))
    return VERDICT_UNDECIDED;
  update_all(monitor);
  const Verdict verdict = monitor_verdict(monitor);
  if (verdict == VERDICT_UNDECIDED)
    release_unneeded(monitor);
  else
    monitor->done = true;
  return verdict;
}

Verdict monitor_step(Monitor *monitor, double time, Valuation *valuation) {
  Timeline *const timeline = &monitor->timeline;
  if (monitor->done)
    return monitor_verdict(monitor);
  if (timeline->added == 0) {
    monitor->first_time = 0;
    timeline->origin = time == 0 ? 0 : run_time(monitor, time) * TIME_PER_TICK;
    monitor->first_time = time;
  }
  const Time ticks = run_time(monitor, time);
  const Time now = timeline->signal ? ticks : timeline->origin + ticks * TIME_PER_TICK;
  RESERVE(timeline->rows, timeline->rows.count + 1);
  const Position start = timeline_add(timeline, now);
  for (size_t i = 0; i < monitor->atoms.count; i++) {
    const LiveAtom atom = monitor->atoms.items[i];
    const size_t before = atom.track->count;
    track_append(atom.track, start, value_of(term_holds(atom.term, valuation)));
    monitor->stirred |= atom.track->count != before;
  }
  monitor->unsettled++;
  return settle_if_due(monitor, now);
}

Verdict monitor_hold(Monitor *monitor, double time) {
  Timeline *const timeline = &monitor->timeline;
  if (monitor->done || !timeline->signal || timeline->added == 0)
    return monitor_verdict(monitor);
  if (!monitor->formula->has_time_bounds)
    return VERDICT_UNDECIDED;
  const Time ticks = run_time(monitor, time);
  timeline->end = position_max(timeline->end, ticks << INSTANT_BITS);
  return settle_if_due(monitor, ticks);
}
