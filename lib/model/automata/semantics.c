// An action is the index of an edge that is taken alone. Or its upper half is a synchronisation's
// index plus 1, and its lower half counts through the combinations of edges that are enabled.
#include "model/automata/semantics.h"

#include <inttypes.h>

enum { MOST_COMBINATIONS = 1000000, MOST_ROUNDS = 10000000 };

typedef struct {
  ARRAY(const AutomatonEdge *) enabled, chosen;
  ARRAY(uint32_t) ends; // in `enabled`, of each party that takes part
  size_t rounds;        // of loops, in this step
} Scratch;

static RoyStatus checked(RoyWork *work, Valuation *valuation, RoyStatus status) {
  if (!valuation->faulty)
    return status;
  Error error;
  valuation_check(valuation, &error);
  return WORK_FAIL(work, "%s", error.message);
}

static inline bool allows(Guard guard, Valuation *valuation) {
  return !guard.condition || term_holds(guard.condition, valuation);
}

// ---- Actions

// Returns the number of combinations. While a process is committed, one such must take part.
static uint64_t gather_parties(RoyWork *work, const Rendezvous *rendezvous, bool any_committed,
                               Valuation *valuation) {
  const Automata *const automata = work->model;
  Scratch *const scratch = work->scratch;
  scratch->enabled.count = scratch->ends.count = 0;
  uint64_t combinations = 1;
  bool permitted = false;
  for (uint32_t i = rendezvous->parties.first; i < rendezvous->parties.end; i++) {
    const Party party = automata->parties.items[i];
    const Location *const location =
        automata_location(automata, party.process, valuation->integers);
    const size_t before = scratch->enabled.count;
    for (uint32_t j = location->edges.first; j < location->edges.end; j++) {
      const AutomatonEdge *const edge = &automata->edges.items[j];
      if (edge->event == party.event && allows(edge->guard, valuation))
        PUSH(scratch->enabled, edge);
    }
    if (scratch->enabled.count == before && party.weak)
      continue;
    if (scratch->enabled.count == before)
      return 0;
    combinations *= combinations > MOST_COMBINATIONS ? 1 : scratch->enabled.count - before;
    permitted |= location->committed || !any_committed;
    PUSH(scratch->ends, (uint32_t)scratch->enabled.count);
  }
  return permitted ? combinations : 0;
}

static RoyStatus actions(RoyWork *work, const RoyState *state, RoySink *sink) {
  const Automata *const automata = work->model;
  Valuation valuation = {state->values};
  bool any_committed = false;
  for (size_t i = 0; i < automata->processes.count; i++)
    any_committed |= automata_location(automata, i, state->values)->committed;
  for (size_t i = 0; i < automata->processes.count; i++) {
    const Location *const location = automata_location(automata, i, state->values);
    if (any_committed && !location->committed)
      continue;
    for (uint32_t j = location->edges.first; j < location->edges.end; j++)
      if (!automata->edges.items[j].synchronous &&
          allows(automata->edges.items[j].guard, &valuation))
        sink->action(sink, j);
  }
  for (uint64_t i = 0; i < automata->rendezvous.count; i++) {
    const uint64_t count =
        gather_parties(work, &automata->rendezvous.items[i], any_committed, &valuation);
    if (count > MOST_COMBINATIONS)
      return WORK_FAIL(work, "%s: a synchronisation has more than %d combinations of edges",
                       automata->file, MOST_COMBINATIONS);
    for (uint64_t j = 0; j < count; j++)
      sink->action(sink, (i + 1) << 32 | j);
  }
  return checked(work, &valuation, ROY_OK);
}

// Puts the action's edges in the scratch's `chosen`.
static Scratch *choose_edges(RoyWork *work, RoyAction action, Valuation *valuation) {
  const Automata *const automata = work->model;
  Scratch *const scratch = work->scratch;
  scratch->chosen.count = 0;
  if (action <= UINT32_MAX) {
    PUSH(scratch->chosen, &automata->edges.items[action]);
    return scratch;
  }
  gather_parties(work, &automata->rendezvous.items[(action >> 32) - 1], false, valuation);
  uint32_t combination = (uint32_t)action, first = 0;
  for (size_t i = 0; i < scratch->ends.count; first = scratch->ends.items[i++]) {
    const uint32_t count = scratch->ends.items[i] - first;
    PUSH(scratch->chosen, scratch->enabled.items[first + combination % count]);
    combination /= count;
  }
  return scratch;
}

static uint32_t label(const void *model, RoyAction action) {
  const Automata *const automata = model;
  return action <= UINT32_MAX ? automata->edges.items[action].action
                              : automata->rendezvous.items[(action >> 32) - 1].action;
}

// ---- Steps

static void clear_values(RoyState *state, size_t first, size_t end) {
  for (size_t i = first; i < end; i++)
    state->values[i] = 0;
}

static RoyStatus assign(RoyWork *work, const Order *order, RoyState *state, Valuation *valuation) {
  const size_t slot = term_slot(order->target, valuation);
  const int64_t value = term_integer(order->value, valuation);
  if (order->kind == ORDER_ASSIGN && (value < order->low || value > order->high))
    return WORK_FAIL(work, "%s:%u: %.*s would be %" PRId64 ", outside %" PRId64 "..%" PRId64,
                     order->target->source->file, order->target->source->line,
                     EXPR_ARGS(order->target->source), value, order->low, order->high);
  if (order->kind == ORDER_ASSIGN)
    state->values[slot] = value;
  else if (value >= 0)
    state->clocks[slot] = (double)value;
  else
    return WORK_FAIL(work, "%s:%u: the clock %.*s is set to a negative value",
                     order->target->source->file, order->target->source->line,
                     EXPR_ARGS(order->target->source));
  return ROY_OK;
}

static RoyStatus execute(RoyWork *work, Stretch orders, RoyState *state, Valuation *valuation) {
  const Automata *const automata = work->model;
  Scratch *const scratch = work->scratch;
  RoyStatus status = ROY_OK;
  for (uint32_t i = orders.first; i < orders.end && status == ROY_OK && !valuation->faulty;) {
    const Order *const order = &automata->orders.items[i];
    const Stretch body = {i + 1, order->middle};
    if (order->kind == ORDER_WHILE && term_holds(order->value, valuation)) {
      if (++scratch->rounds > MOST_ROUNDS)
        return WORK_FAIL(work, "%s:%u: a while loop went round %d times", automata->file,
                         order->value->source->line, MOST_ROUNDS);
      status = execute(work, body, state, valuation);
      continue;
    }
    if (order->kind == ORDER_IF)
      status = execute(work,
                       term_holds(order->value, valuation) ? body : (Stretch){body.end, order->end},
                       state, valuation);
    else if (order->kind == ORDER_CLEAR)
      clear_values(state, (size_t)order->low, (size_t)order->high);
    else if (order->kind != ORDER_WHILE)
      status = assign(work, order, state, valuation);
    i = order->end;
  }
  return status;
}

static void set_labels(const Automata *automata, const Location *location, bool value,
                       RoyState *state) {
  for (uint32_t i = location->labels.first; i < location->labels.end; i++)
    state->values[automata->labellings.items[i]] = value;
}

static void set_all_labels(const Automata *automata, RoyState *state) {
  for (size_t i = 0; i < automata->processes.count; i++)
    set_labels(automata, automata_location(automata, i, state->values), true, state);
}

static RoyStatus check_invariants(const Automata *automata, Valuation *valuation) {
  for (size_t i = 0; automata->has_conditional_invariants && i < automata->processes.count; i++)
    if (!allows(automata_location(automata, i, valuation->integers)->invariant, valuation))
      return ROY_BLOCKED;
  return ROY_OK;
}

static RoyStatus next(RoyWork *work, RoyState *state, RoyAction action) {
  const Automata *const automata = work->model;
  Valuation valuation = {state->values};
  Scratch *const scratch = choose_edges(work, action, &valuation);
  scratch->rounds = 0;
  bool left_label = false;
  for (size_t i = 0; i < scratch->chosen.count; i++) {
    const AutomatonEdge *const edge = scratch->chosen.items[i];
    const Location *const source = &automata->locations.items[edge->source];
    const Location *const target = &automata->locations.items[edge->target];
    const RoyStatus status = execute(work, edge->orders, state, &valuation);
    if (status != ROY_OK)
      return checked(work, &valuation, status);
    clear_values(state, edge->locals.first, edge->locals.end);
    state->values[automata->processes.items[target->process].variable] = target->ordinal;
    left_label |= source->labels.first != source->labels.end;
    set_labels(automata, source, false, state);
    set_labels(automata, target, true, state);
  }
  if (left_label) // another process may hold it too
    set_all_labels(automata, state);
  return checked(work, &valuation, check_invariants(automata, &valuation));
}

// ---- Clocks

static inline RoyConstraint constraint_of(const ClockTest *test, Valuation *valuation) {
  const double bound = (double)term_integer(test->bound, valuation);
  return (RoyConstraint){test->clock ? (uint32_t)term_slot(test->clock, valuation) : ROY_NONE,
                         test->minus ? (uint32_t)term_slot(test->minus, valuation) : ROY_NONE,
                         test->negated ? -bound : bound, test->strict};
}

static inline void list_tests(const Automata *automata, Guard guard, Valuation *valuation,
                              RoySink *sink) {
  for (uint32_t i = guard.tests.first; i < guard.tests.end; i++)
    sink->constraint(sink, constraint_of(&automata->tests.items[i], valuation));
}

static RoyStatus invariant(RoyWork *work, const RoyState *state, RoySink *sink, bool *urgent) {
  const Automata *const automata = work->model;
  Valuation valuation = {state->values};
  for (size_t i = 0; i < automata->processes.count; i++) {
    const Location *const location = automata_location(automata, i, state->values);
    *urgent |= location_halts_time(location);
    list_tests(automata, location->invariant, &valuation, sink);
  }
  return checked(work, &valuation, check_invariants(automata, &valuation));
}

// The invariants of the locations that are left hold anyway. They are listed because a simulation
// draws an action's time from its guard.
static RoyStatus guard(RoyWork *work, const RoyState *state, RoyAction action, RoySink *sink) {
  const Automata *const automata = work->model;
  Valuation valuation = {state->values};
  const Scratch *const scratch = choose_edges(work, action, &valuation);
  for (size_t i = 0; i < scratch->chosen.count; i++) {
    const AutomatonEdge *const edge = scratch->chosen.items[i];
    list_tests(automata, edge->guard, &valuation, sink);
    list_tests(automata, automata->locations.items[edge->source].invariant, &valuation, sink);
  }
  return checked(work, &valuation, ROY_OK);
}

static RoyStatus urgency(RoyWork *work, const RoyState *state, RoyAction action, bool *urgent) {
  const Automata *const automata = work->model;
  Valuation valuation = {state->values};
  const Scratch *const scratch = choose_edges(work, action, &valuation);
  for (size_t i = 0; i < scratch->chosen.count; i++)
    *urgent |= location_halts_time(&automata->locations.items[scratch->chosen.items[i]->source]);
  return checked(work, &valuation, ROY_OK);
}

static inline void list_bounds(const Automata *automata, Stretch bounds, RoySink *sink) {
  for (uint32_t i = bounds.first; i < bounds.end; i++)
    sink->constraint(sink, automata->bounds.items[i]);
}

static void clock_bounds(const void *model, const RoyState *state, RoySink *sink) {
  const Automata *const automata = model;
  for (size_t i = 0; state && i < automata->processes.count; i++)
    list_bounds(automata, automata_location(automata, i, state->values)->bounds, sink);
  if (state)
    return;
  list_bounds(automata, (Stretch){0, (uint32_t)automata->bounds.count}, sink);
  for (size_t i = 0; i < automata->largest_resets.count; i++)
    sink->reset(sink, automata->largest_resets.items[i].clock,
                automata->largest_resets.items[i].value);
}

// ---- The rest

static uint64_t initial_count(const void *model) {
  return ((const Automata *)model)->initial_count;
}

static bool allows_zero(const Automata *automata, Guard guard, Valuation *valuation) {
  for (uint32_t i = guard.tests.first; i < guard.tests.end; i++) {
    const RoyConstraint constraint = constraint_of(&automata->tests.items[i], valuation);
    if (constraint.bound < constraint.strict)
      return false;
  }
  return true;
}

static RoyStatus initial(RoyWork *work, uint64_t index, RoyState *state) {
  const Automata *const automata = work->model;
  for (size_t i = 0; i < automata->declared.count; i++) {
    const Declared *const declared = &automata->declared.items[i];
    for (size_t j = 0; declared->type == TYPE_INTEGER && j < declared->length; j++)
      state->values[declared->slot + j] = declared->initial;
  }
  for (size_t i = 0; i < automata->processes.count; i++) {
    const Process *const process = &automata->processes.items[i];
    state->values[process->variable] = process->initial.items[index % process->initial.count];
    index /= process->initial.count;
  }
  set_all_labels(automata, state);
  Valuation valuation = {state->values};
  for (size_t i = 0; i < automata->processes.count; i++)
    if (!allows_zero(automata, automata_location(automata, i, state->values)->invariant,
                     &valuation))
      return checked(work, &valuation, ROY_BLOCKED);
  return checked(work, &valuation, check_invariants(automata, &valuation));
}

static void *scratch_new(const void *model) {
  (void)model;
  return allocate(1, sizeof(Scratch));
}

static void scratch_free(void *pointer) {
  Scratch *const scratch = pointer;
  free(scratch->enabled.items);
  free(scratch->chosen.items);
  free(scratch->ends.items);
  free(scratch);
}

static void release(void *model) {
  automata_free(model);
  free(model);
}

const RoySemantics automata_semantics = {.size = sizeof(RoySemantics),
                                         .version = ROY_MODEL_VERSION,
                                         .name = "ta",
                                         .characteristics = ROY_TIMED,
                                         .release = release,
                                         .initial = initial,
                                         .actions = actions,
                                         .next = next,
                                         .initial_count = initial_count,
                                         .label = label,
                                         .scratch_new = scratch_new,
                                         .scratch_free = scratch_free,
                                         .invariant = invariant,
                                         .guard = guard,
                                         .clock_bounds = clock_bounds,
                                         .urgency = urgency};
