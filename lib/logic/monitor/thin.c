// Keeps memory flat while an unbounded operator waits, as in G(p -> F q) when no q comes.
//
// In a slice of old rows, every open value is a function of a few unknowns just after the slice,
// which a truth table can hold. A row that passes those functions on unchanged, and changes no
// first until in any case, decides nothing. It is made a copy of the row before, which takes no
// memory.
#include "logic/monitor/state.h"

enum { SLICE_ROWS = 8192, MOST_UNKNOWNS = 6, MOST_FIRSTS = 8, WORTH_THINNING = 64 };

// A bit for each way in which the unknowns may turn out.
typedef uint64_t Table;
#define TABLE_TRUE UINT64_MAX

typedef struct {
  Table table, later; // at this row and at the next
  size_t segment;
  bool carries; // an open node reads its value from the row before
} Cursor;

typedef struct {
  Table witness, hold;
} Offer;

typedef struct {
  Monitor *monitor;
  Position start, stop;
  Cursor *cursors;
  size_t firsts[MOST_FIRSTS], first_count;
  size_t steps;  // how far an explanation may go on from a row, by X
  Offer *offers; // to each first until, at each row
  bool steady[SLICE_ROWS], kept[SLICE_ROWS];
} Slice;

static bool is_next(const Node *node) {
  return node->kind == NODE_WINDOW && !node->looks_back && node->start.axis == BY_ROWS &&
         node->start.offset == 1 && node->stop.offset == 1;
}

bool thin_may_pass(const Monitor *monitor, const Node *node) {
  if (node->kind == NODE_WINDOW || node->kind == NODE_SINCE)
    return is_next(node);
  return !node->watched || !monitor->violated;
}

static bool has_track_at(const Monitor *monitor, size_t index, Position position) {
  const NodeState *const state = &monitor->states[index];
  return state->live && state->track.count && state->needed <= position;
}

static Table table_of(const Slice *slice, Link link, bool later) {
  const Cursor *const cursor = &slice->cursors[link.node];
  const Table table = later ? cursor->later : cursor->table;
  return link.negated ? ~table : table;
}

// Rows are visited from the last to the first.
static Value value_at(Slice *slice, size_t index, Position position) {
  const Segment *const segments = slice->monitor->states[index].track.items;
  size_t *const segment = &slice->cursors[index].segment;
  while (*segment > 0 && segments[*segment].start > position)
    --*segment;
  return segments[*segment].value;
}

static Table table_of_known(Value value) { return value.low > 0 ? TABLE_TRUE : 0; }

static Table work_out(Slice *slice, size_t index, Position position) {
  const Value value = value_at(slice, index, position);
  if (value_is_known(value))
    return table_of_known(value);
  const Node *const node = &slice->monitor->formula->nodes[index];
  if (node->kind == NODE_WINDOW)
    return table_of(slice, node->operands[0], true);
  const Table first = table_of(slice, node->operands[0], false);
  const Table second = table_of(slice, node->operands[1], false);
  if (node->kind == NODE_AND)
    return first & second;
  const Table later = slice->cursors[index].later;
  return position < slice->monitor->states[index].used ? later : first | (second & later);
}

// False if there is too little to gain, or too much to keep track of.
static bool survey(Slice *slice) {
  const Monitor *const monitor = slice->monitor;
  size_t segments = 0;
  slice->first_count = slice->steps = 0;
  for (size_t i = 1; i < monitor->formula->node_count; i++) {
    const Node *const node = &monitor->formula->nodes[i];
    const NodeState *const state = &monitor->states[i];
    slice->cursors[i] = (Cursor){0};
    if (state->live && node->kind == NODE_FIRST_UNTIL && state->used < slice->stop) {
      if (slice->first_count == MOST_FIRSTS)
        return false;
      slice->firsts[slice->first_count++] = i;
    }
    if (!has_track_at(monitor, i, slice->stop))
      continue;
    slice->cursors[i].segment = track_index(&state->track, slice->stop);
    segments += slice->cursors[i].segment - track_index(&state->track, slice->start);
    slice->steps += is_next(node);
    if (state->open < slice->stop && (node->kind == NODE_UNTIL || is_next(node)))
      slice->cursors[is_next(node) ? node->operands[0].node : i].carries = true;
  }
  return segments >= WORTH_THINNING;
}

static bool name_unknowns(Slice *slice) {
  static const Table unknowns[MOST_UNKNOWNS] = {0xaaaaaaaaaaaaaaaaU, 0xccccccccccccccccU,
                                                0xf0f0f0f0f0f0f0f0U, 0xff00ff00ff00ff00U,
                                                0xffff0000ffff0000U, 0xffffffff00000000U};
  size_t count = 0;
  slice->cursors[0].table = slice->cursors[0].later = TABLE_TRUE;
  for (size_t i = 1; i < slice->monitor->formula->node_count; i++) {
    if (!slice->cursors[i].carries)
      continue;
    const Value value = value_at(slice, i, slice->stop);
    if (!value_is_known(value) && count == MOST_UNKNOWNS)
      return false;
    slice->cursors[i].table = value_is_known(value) ? table_of_known(value) : unknowns[count++];
  }
  return true;
}

static void study_row(Slice *slice, size_t row) {
  const Monitor *const monitor = slice->monitor;
  const Position position = slice->start + (Position)row;
  bool steady = true;
  for (size_t i = 1; i < monitor->formula->node_count; i++) {
    const NodeState *const state = &monitor->states[i];
    Cursor *const cursor = &slice->cursors[i];
    if (!state->live)
      continue;
    cursor->later = cursor->table;
    if (has_track_at(monitor, i, position))
      cursor->table = work_out(slice, i, position);
    steady &= (!cursor->carries || cursor->table == cursor->later) &&
              state->needed != position + 1 && state->used != position + 1;
  }
  slice->steady[row] = steady;
  for (size_t i = 0; i < slice->first_count; i++) {
    const Link *const operands = monitor->formula->nodes[slice->firsts[i]].operands;
    slice->offers[row * slice->first_count + i] =
        position < monitor->states[slice->firsts[i]].used
            ? (Offer){0, TABLE_TRUE}
            : (Offer){table_of(slice, operands[0], false), table_of(slice, operands[1], false)};
  }
}

static void choose_rows(Slice *slice) {
  Table found[MOST_FIRSTS] = {0}, broken[MOST_FIRSTS] = {0};
  size_t kept_until = 0;
  for (size_t row = 0; row < SLICE_ROWS; row++) {
    bool matters = row == 0 || !slice->steady[row] || !slice->steady[row - 1];
    for (size_t i = 0; i < slice->first_count; i++) {
      const Offer offer = slice->offers[row * slice->first_count + i];
      matters |= ((offer.witness | ~offer.hold) & ~found[i] & ~broken[i]) != 0;
      found[i] |= offer.witness & ~broken[i];
      broken[i] |= ~offer.hold;
    }
    if (matters)
      kept_until = row + slice->steps;
    slice->kept[row] = row <= kept_until;
  }
}

// A row that is not kept takes the value of the last one that is.
static void thin_track(const Slice *slice, Track *track, Track *thinned) {
  thinned->count = 0;
  size_t at = track_index(track, slice->start);
  const size_t before = at;
  PUSH(*thinned, track->items[at]);
  for (size_t row = 1; row <= SLICE_ROWS; row++) {
    if (row < SLICE_ROWS && !slice->kept[row])
      continue;
    const Position position = slice->start + (Position)row;
    while (at + 1 < track->count && track->items[at + 1].start <= position)
      at++;
    track_append(thinned, position, track->items[at].value);
  }
  Segment *const rest = track->items + before + thinned->count;
  const size_t rest_count = track->count - at - 1;
  memmove(rest, track->items + at + 1, rest_count * sizeof *rest);
  memcpy(track->items + before, thinned->items, thinned->count * sizeof *rest);
  track->count = before + thinned->count + rest_count;
}

static bool choose_by_truth(Slice *slice) {
  if (!name_unknowns(slice))
    return false;
  slice->offers =
      reallocate(slice->offers, SLICE_ROWS * slice->first_count + 1, sizeof *slice->offers);
  for (size_t row = SLICE_ROWS; row-- > 0;)
    study_row(slice, row);
  choose_rows(slice);
  return true;
}

// The ways in which a link depends on what follows the slice; 2 stands for any more than one.
static unsigned count_unknowns(const Slice *slice, Link link) {
  const Node *const node = &slice->monitor->formula->nodes[link.node];
  const NodeState *const state = &slice->monitor->states[link.node];
  if (!link.node || state->open >= slice->stop)
    return 0;
  if (node->kind != NODE_AND)
    return node->kind == NODE_UNTIL && state->used >= slice->stop ? 1 : 2;
  const unsigned first = count_unknowns(slice, node->operands[0]);
  return first > 1 ? first : first + count_unknowns(slice, node->operands[1]);
}

static void keep_records(Slice *slice, size_t first) {
  const Monitor *const monitor = slice->monitor;
  const Link *const operands = monitor->formula->nodes[first].operands;
  const Position from = position_max(slice->start, monitor->states[first].used);
  Value best = value_of(false);
  double least = INFINITY;
  for (Walk walk = walk_start(monitor_view(monitor, operands[0]),
                              monitor_view(monitor, operands[1]), from, slice->stop);
       walk_next(&walk);) {
    const Value witness = walk.values[0];
    slice->kept[(size_t)(walk.start - slice->start)] |=
        walk.start == from || witness.low > best.low || witness.high > best.high ||
        walk.values[1].low < least;
    best = value_or(best, witness);
    least = lesser(least, walk.values[1].low);
  }
}

// Margins have no table. But with one unknown, each is that unknown clamped to the margin's range,
// so only a row that sets a record for either end can count.
static bool choose_by_margin(Slice *slice) {
  memset(slice->kept, 0, sizeof slice->kept);
  for (size_t i = 0; i < slice->first_count; i++) {
    const Link *const operands = slice->monitor->formula->nodes[slice->firsts[i]].operands;
    if (count_unknowns(slice, operands[0]) > 1 || count_unknowns(slice, operands[1]) > 0)
      return false;
    keep_records(slice, slice->firsts[i]);
  }
  return true;
}

static void thin_slice(Slice *slice) {
  Monitor *const monitor = slice->monitor;
  if (!survey(slice) ||
      !(monitor->formula->options.margins ? choose_by_margin(slice) : choose_by_truth(slice)))
    return;
  for (size_t i = 1; i < monitor->formula->node_count; i++) {
    Track *const track = &monitor->states[i].track;
    const size_t before = track->count;
    if (has_track_at(monitor, i, slice->stop))
      thin_track(slice, track, &monitor->scratch[0]);
    monitor->kept -= before - track->count;
  }
}

void thin_waiting(Monitor *monitor, Position limit) {
  if (monitor->timeline.signal || monitor->thinned + SLICE_ROWS >= limit)
    return;
  Slice *const slice = allocate(1, sizeof *slice);
  slice->monitor = monitor;
  slice->cursors = allocate(monitor->formula->node_count, sizeof *slice->cursors);
  for (; monitor->thinned + SLICE_ROWS < limit; monitor->thinned += SLICE_ROWS) {
    slice->start = monitor->thinned;
    slice->stop = slice->start + SLICE_ROWS;
    thin_slice(slice);
  }
  free(slice->offers);
  free(slice->cursors);
  free(slice);
}
