#include "model/explore/explorer.h"

#include "core/text.h"
#include "model/explore/crew.h"

// Threads cost more than they save on the first few states.
enum { SOLO_STATES = 2048 };

bool explorer_init(Explorer *explorer, Space *space, Budget budget, Visitor visitor, Error *error) {
  *explorer = (Explorer){.space = space, .budget = budget, .visitor = visitor};
  if (!store_init(&explorer->store, space, budget.memory, error))
    return false;
  return !visitor.paths ||
         region_reserve(&explorer->parents, (explorer->store.most_count + 1) * sizeof(StateId)) ||
         FAIL(error, "cannot reserve memory for paths; lower --memory");
}

void explorer_free(Explorer *explorer) {
  store_free(&explorer->store);
  region_free(&explorer->parents);
}

static bool add_all(Store *store, Successors *states) {
  uint32_t *const all = allocate(states->edges.count + 1, sizeof *all);
  for (uint32_t i = 0; i < states->edges.count; i++) {
    all[i] = i;
    states->edges.items[i].hash = store_hash(store, edge_state(states, &states->edges.items[i]));
  }
  const bool fits =
      store_add_missing(store, states, &(Missing){all, all + states->edges.count}, SIZE_MAX);
  free(all);
  return fits;
}

static Exploration start(Explorer *explorer, Error *error) {
  const Space *const space = explorer->space;
  void *const worker = space->worker_new(space->self);
  Successors initial = {0};
  Exploration end = EXPLORE_FAULT;
  if (space->initial(worker, &initial, error))
    end = add_all(&explorer->store, &initial) ? EXPLORE_PAUSED : EXPLORE_OUT_OF_MEMORY;
  explorer->initial_count = explorer->store.count;
  explorer->started = true;
  successors_free(&initial);
  space->worker_free(worker);
  return end;
}

// Repacking may cost a little, and beyond that a few times the states that there are.
static bool charge_repacking(Explorer *explorer, size_t words) {
  enum { FREE_STATES = 1 << 20, TIMES = 3, STATES_A_WORD = 256 };
  const bool too_much = explorer->repacking > FREE_STATES + TIMES * explorer->store.count;
  explorer->repacking += explorer->store.count + STATES_A_WORD * words;
  return too_much;
}

static bool widen(Explorer *explorer, Error *error) {
  const Store *const store = &explorer->store;
  const Packed cramped = store_state(store, (StateId)explorer->recorded);
  uint64_t *const used = allocate(cramped.count, sizeof *used);
  for (size_t id = 0; id < store->count; id++) {
    const Packed state = store_state(store, (StateId)id);
    for (size_t i = 0; i < state.count && i < cramped.count; i++)
      used[i] |= state.words[i];
  }
  const bool lavish = charge_repacking(explorer, cramped.count);
  const bool ok = explorer->space->widen(explorer->space, cramped, used, lavish, error);
  free(used);
  return ok;
}

// States keep their numbers, since they arrive in the new store in the same order. The old store
// shrinks as the new one grows, which may pass the budget, since no state must be lost.
static bool repack(Explorer *explorer, Error *error) {
  enum { AT_ONCE = 256 };
  Space *const space = explorer->space;
  Store *const store = &explorer->store;
  if (!widen(explorer, error))
    return false;
  store_discard_index(store);
  Store old;
  memcpy(&old, store, sizeof old);
  const size_t needed =
      (old.word_count + old.count * (space->width + space->key_width + 1)) * sizeof(uint64_t);
  bool ok = store_init(store, space,
                       needed > explorer->budget.memory ? needed : explorer->budget.memory, error);
  store->most_count = store->most_count < old.most_count ? store->most_count : old.most_count;
  Successors states = {0};
  size_t discarded = 0;
  for (size_t id = 0; ok && id < old.count;) {
    states.edges.count = states.words.count = 0;
    for (; id < old.count && states.edges.count < AT_ONCE; id++)
      space->repack(space->self, store_state(&old, (StateId)id),
                    store_state(&old, (StateId)(id - (id > 0))), &states);
    region_discard_front(
        &old.words,
        (size_t)(store_state(&old, (StateId)id - 1).words - (const uint64_t *)old.words.bytes) *
            sizeof(uint64_t),
        &discarded);
    ok = add_all(store, &states) || FAIL(error, "out of memory while widening the states");
  }
  successors_free(&states);
  store_free(&old);
  return ok;
}

Exploration explorer_run(Explorer *explorer, size_t until, Error *error) {
  Exploration end = explorer->started ? EXPLORE_PAUSED : start(explorer, error);
  while (end == EXPLORE_PAUSED) {
    if (explorer->recorded == explorer->store.count)
      return EXPLORE_COMPLETE;
    if (explorer->recorded >= until)
      break;
    const bool solo = explorer->recorded < SOLO_STATES;
    bool cramped = false;
    end = crew_run(explorer, solo ? 1 : explorer->budget.jobs,
                   solo && until > SOLO_STATES ? SOLO_STATES : until, &cramped, error);
    if (cramped && !repack(explorer, error))
      return EXPLORE_FAULT;
  }
  return end;
}

static bool extend_path(const Explorer *explorer, void *worker, StateId id, Path *path,
                        Successors *steps, Error *error) {
  const Space *const space = explorer->space;
  const Packed state = store_state(&explorer->store, id);
  steps->edges.count = steps->words.count = 0;
  if (path->states.count == 0 ? !space->initial(worker, steps, error)
                              : space->expand(worker, path->states.items[path->states.count - 1],
                                              steps, error) == EXPAND_FAULT)
    return false;
  for (size_t i = 0; i < steps->edges.count; i++)
    if (packed_equal(edge_state(steps, &steps->edges.items[i]), state)) {
      PUSH(path->states, state);
      PUSH(path->actions, steps->edges.items[i].action);
      return true;
    }
  return FAIL(error, "the model gave different successors for the same state");
}

bool explorer_extend_path(const Explorer *explorer, void *worker, StateId id, Path *path,
                          Error *error) {
  Successors steps = {0};
  const bool ok = extend_path(explorer, worker, id, path, &steps, error);
  successors_free(&steps);
  return ok;
}

bool explorer_path(const Explorer *explorer, StateId id, Path *path, Error *error) {
  const StateId *const parents = explorer->parents.bytes;
  ARRAY(StateId) backwards = {0};
  PUSH(backwards, id);
  while (id >= explorer->initial_count)
    PUSH(backwards, id = parents[id]);
  void *const worker = explorer->space->worker_new(explorer->space->self);
  Successors steps = {0};
  path->states.count = path->actions.count = 0;
  bool ok = true;
  while (ok && backwards.count)
    ok = extend_path(explorer, worker, backwards.items[--backwards.count], path, &steps, error);
  successors_free(&steps);
  explorer->space->worker_free(worker);
  free(backwards.items);
  return ok;
}

void path_free(Path *path) {
  free(path->states.items);
  free(path->actions.items);
}

void explorer_explain(const Explorer *explorer, Exploration end, Buffer *out) {
  buffer_printf(out, "the %s limit was reached after ",
                end == EXPLORE_OUT_OF_TIME ? "time" : "memory");
  text_add_count(out, explorer->store.count);
  buffer_add_text(out, " states");
}
