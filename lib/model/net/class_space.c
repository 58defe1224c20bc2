// Successors of state classes, each in time quadratic in the timers that run (Vicario, 2001).
#include "model/net/class_graph.h"

typedef ARRAY(DbmBound) Bounds;

typedef struct {
  MarkingWorker base; // its `enabled` lists the timers of the class being expanded
  size_t count;
  uint32_t *rows;      // for each timer, its row in that class's matrix, or 0
  uint32_t *following; // the timers of a successor's matrix, from index 1
  uint32_t *sources;   // and the row that each had, or 0 if it starts afresh
  uint64_t *between, *after;
  Bounds entries, next_entries;
  Bounds soonest; // for each row j, the bound on (the first firing - x_j)
  Dbm matrix;
  const uint64_t *flagged; // the state that `flags` is about
  unsigned flags;
} Worker;

static const Classes *classes_of(const Worker *worker) {
  return (const Classes *)worker->base.markings;
}

static void *worker_new(const void *self) {
  const Classes *const classes = self;
  const size_t timers = classes->starter + 32, words = classes->markings.layout.words + 16;
  Worker *const worker = allocate(1, sizeof *worker + 64);
  marking_worker_init(&worker->base, &classes->markings);
  worker->rows = allocate(3 * timers, sizeof(uint32_t));
  worker->following = worker->rows + timers;
  worker->sources = worker->following + timers;
  worker->between = allocate(2 * words, sizeof(uint64_t));
  worker->after = worker->between + words;
  return worker;
}

static void worker_free(void *pointer) {
  Worker *const worker = pointer;
  free(worker->rows);
  free(worker->between);
  free(worker->entries.items);
  free(worker->next_entries.items);
  free(worker->soonest.items);
  marking_worker_free(worker);
}

size_t class_timers(const Classes *classes, const uint64_t *words, uint32_t *list) {
  const Phase phase = class_phase(classes, words);
  if (phase == PHASE_AFTER && !classes->outlasts)
    return 0;
  size_t count = layout_enabled(&classes->markings.layout, words, list);
  for (size_t i = 1; i < count; i++) {
    const uint32_t timer = list[i];
    size_t at = i;
    for (; at > 0 && list[at - 1] > timer; at--)
      list[at] = list[at - 1];
    list[at] = timer;
  }
  if (phase == PHASE_BEFORE)
    list[count++] = classes->opener;
  if (phase == PHASE_UNWATCHED)
    list[count++] = classes->starter;
  else if (phase != PHASE_AFTER && !timer_is_free(classes->timers[classes->closer]))
    list[count++] = classes->closer;
  return count;
}

static size_t head_words(const Classes *classes) {
  return classes->markings.layout.words + classes->watches;
}

// Fills `following` and `sources` for the marking in `after`, and returns the matrix's size.
static size_t list_following(Worker *worker, uint32_t fired) {
  const Classes *const classes = classes_of(worker);
  const size_t count = class_timers(classes, worker->after, worker->following + 1);
  size_t size = 1;
  for (size_t i = 1; i <= count; i++) {
    const uint32_t timer = worker->following[i];
    if (timer_is_free(classes->timers[timer]))
      continue;
    const bool persists = worker->rows[timer] && timer != fired &&
                          (timer >= classes->opener ||
                           layout_enables(&classes->markings.layout, worker->between, timer));
    worker->sources[size] = persists ? worker->rows[timer] : 0;
    worker->following[size++] = timer;
  }
  return size;
}

// The firing becomes the new time 0. A free transition has row 0, since it may fire at once.
static void add_successor(Worker *worker, uint32_t fired, RoyAction action, uint32_t choice,
                          Successors *out) {
  const Classes *const classes = classes_of(worker);
  const size_t size = list_following(worker, fired), head = head_words(classes);
  const uint32_t *const sources = worker->sources;
  RESERVE(worker->next_entries, size * size);
  const Dbm old = worker->matrix, next = {worker->next_entries.items, size};
  for (size_t i = 1; i < size; i++) {
    const Timer timer = classes->timers[worker->following[i]];
    *dbm_at(next, i, 0) = sources[i] ? *dbm_at(old, sources[i], worker->rows[fired]) : timer.upper;
    *dbm_at(next, 0, i) = sources[i] ? worker->soonest.items[sources[i]] : timer.lower;
  }
  for (size_t i = 1; i < size; i++)
    for (size_t j = 1; j < size; j++) {
      const DbmBound through_zero = dbm_add(*dbm_at(next, i, 0), *dbm_at(next, 0, j));
      *dbm_at(next, i, j) = sources[i] && sources[j]
                                ? dbm_min(through_zero, *dbm_at(old, sources[i], sources[j]))
                                : through_zero;
    }
  *dbm_at(next, 0, 0) = DBM_ZERO;
  uint64_t *const words =
      successors_add(out, head + dbm_packed_words(classes->packing, size), action, choice, 1);
  for (size_t i = 0; i < head; i++)
    words[i] = worker->after[i];
  dbm_pack(next, classes->packing, words + head);
}

static Phase first_phase(const Classes *classes) {
  return timer_is_free(classes->timers[classes->opener]) ? PHASE_INSIDE : PHASE_BEFORE;
}

static bool initial(void *pointer, Successors *out, Error *error) {
  (void)error;
  Worker *const worker = pointer;
  const Classes *const classes = classes_of(worker);
  layout_initial(&classes->markings.layout, worker->after);
  worker->after[classes->markings.layout.words] =
      classes->floating ? PHASE_UNWATCHED : first_phase(classes);
  add_successor(worker, 0, 0, 0, out);
  return true;
}

static void load(Worker *worker, Packed state) {
  const Classes *const classes = classes_of(worker);
  size_t size = 1;
  for (size_t i = 0; i < worker->count; i++)
    if (!timer_is_free(classes->timers[worker->base.enabled[i]]))
      worker->rows[worker->base.enabled[i]] = (uint32_t)size++;
  RESERVE(worker->entries, size * size);
  RESERVE(worker->soonest, size);
  const Dbm matrix = worker->matrix = (Dbm){worker->entries.items, size};
  dbm_unpack(matrix, classes->packing, state.words + head_words(classes));
  for (size_t j = 1; j < size; j++) {
    DbmBound soonest = DBM_ZERO;
    for (size_t i = 1; i < size; i++)
      soonest = dbm_min(soonest, *dbm_at(matrix, i, j));
    worker->soonest.items[j] = soonest;
  }
}

static bool move(Worker *worker, Packed state, uint32_t timer, uint32_t choice, Successors *out) {
  const Classes *const classes = classes_of(worker);
  const Layout *const layout = &classes->markings.layout;
  const size_t head = head_words(classes);
  for (size_t i = 0; i < head; i++)
    worker->between[i] = state.words[i];
  if (timer < classes->opener)
    layout_take(layout, worker->between, timer);
  for (size_t i = 0; i < head; i++)
    worker->after[i] = worker->between[i];
  RoyAction action = timer;
  if (timer == classes->starter) {
    action = ACTION_WATCH_STARTS;
    worker->after[layout->words] = first_phase(classes);
  } else if (timer >= classes->opener) {
    action = timer == classes->opener ? ACTION_WINDOW_OPENS : ACTION_WINDOW_CLOSES;
    worker->after[layout->words] = timer == classes->opener ? PHASE_INSIDE : PHASE_AFTER;
  } else if (!layout_give(layout, worker->after, timer)) {
    return false;
  }
  add_successor(worker, timer, action, choice, out);
  return true;
}

// Time may pass for ever if no enabled transition has a latest time.
static void list_timers(Worker *worker, Packed state) {
  const Classes *const classes = classes_of(worker);
  const Phase phase = class_phase(classes, state.words);
  uint32_t *const timers = worker->base.enabled;
  const bool over = phase == PHASE_AFTER && !classes->outlasts;
  const size_t count = over ? layout_enabled(&classes->markings.layout, state.words, timers)
                            : class_timers(classes, state.words, timers);
  unsigned flags = STATE_DEADLOCK | STATE_MAY_REST;
  for (size_t i = 0; i < count && timers[i] < classes->opener; i++)
    flags &= classes->timers[timers[i]].upper == DBM_NONE ? STATE_MAY_REST : 0;
  worker->count = over ? 0 : count;
  worker->flagged = state.words;
  worker->flags = flags | (phase == PHASE_BEFORE ? STATE_BEFORE_WINDOW : 0) |
                  (phase == PHASE_AFTER ? STATE_AFTER_WINDOW : 0) |
                  (phase == PHASE_UNWATCHED ? STATE_UNWATCHED : 0);
}

static Expansion expand(void *pointer, Packed state, Successors *out, Error *error) {
  (void)error;
  Worker *const worker = pointer;
  list_timers(worker, state);
  load(worker, state);
  bool fits = true;
  for (uint32_t i = 0; fits && i < worker->count; i++) {
    const uint32_t timer = worker->base.enabled[i];
    if (!worker->rows[timer] || worker->soonest.items[worker->rows[timer]] == DBM_ZERO)
      fits = move(worker, state, timer, i, out);
  }
  for (size_t i = 0; i < worker->count; i++)
    worker->rows[worker->base.enabled[i]] = 0;
  return fits ? EXPAND_OK : EXPAND_CRAMPED;
}

// Stored states never move, so the address says whether this is the one just expanded.
static unsigned flags(void *pointer, Packed state) {
  Worker *const worker = pointer;
  if (worker->flagged != state.words)
    list_timers(worker, state);
  worker->flagged = NULL;
  return worker->flags;
}

void class_space(Space *space) {
  space->worker_new = worker_new;
  space->worker_free = worker_free;
  space->initial = initial;
  space->expand = expand;
  space->flags = flags;
}
