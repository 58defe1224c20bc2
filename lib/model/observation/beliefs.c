#include "model/observation/beliefs.h"

#include "core/progress.h"
#include "core/text.h"

// ---- What is observed

static bool matches(Span pattern, Span name) {
  const char *const star = memchr(pattern.text, '*', pattern.length);
  if (!star)
    return span_equal(pattern, name);
  const size_t head = (size_t)(star - pattern.text);
  if (name.length < head || memcmp(pattern.text, name.text, head) != 0)
    return false;
  const Span tail = {star + 1, pattern.length - head - 1};
  for (size_t skip = head; skip <= name.length; skip++)
    if (matches(tail, (Span){name.text + skip, name.length - skip}))
      return true;
  return false;
}

static bool observe(Beliefs *beliefs, Span pattern, Error *error) {
  const Context *const context = beliefs->origin->context;
  Suggestion suggestion = {.wrong = pattern};
  bool found = false;
  for (uint32_t i = 0; i < context->actions.count; i++) {
    suggestion_consider(&suggestion, context->actions.items[i]);
    if (matches(pattern, context->actions.items[i]))
      found = beliefs->sees_action[i] = true;
  }
  for (size_t i = 0; i < context->names.count; i++) {
    const Span name = context->names.items[i];
    const bool is_element = name.length > pattern.length && name.text[pattern.length] == '[' &&
                            span_equal(pattern, (Span){name.text, pattern.length});
    if (context->symbols.items[i].kind == SYMBOL_CLOCK && span_equal(pattern, name))
      return FAIL(error, "--observe: the clock \"%s\" cannot be observed", name.text);
    suggestion_consider(&suggestion, name);
    if (context->symbols.items[i].kind == SYMBOL_VARIABLE &&
        (is_element || matches(pattern, name))) {
      PUSH(beliefs->seen_variables, context->symbols.items[i].index);
      found = true;
    }
  }
  if (found)
    return true;
  error_set(error, "--observe: the model has no action or variable \"%.*s\"", SPAN_ARGS(pattern));
  error_suggest(error, &suggestion);
  return false;
}

bool beliefs_choose(Beliefs *beliefs, const Model *source, const Texts *observed, Error *error) {
  beliefs->origin = model_origin(source);
  beliefs->sees_action = allocate(source->context->actions.count + 1, sizeof(bool));
  for (size_t i = 0; i < observed->count; i++)
    for (Span rest = span_of(observed->items[i]); rest.length;) {
      const Span pattern = span_trim(span_cut(&rest, ','));
      if (pattern.length && !observe(beliefs, pattern, error))
        return false;
    }
  context_mark_wholes(source->context, beliefs->sees_action);
  return true;
}

// ---- The source's graph

static bool record(void *context, const Visit *visit) {
  Beliefs *const beliefs = context;
  for (const Edge *edge = visit->edges; edge < visit->edges + visit->edge_count; edge++)
    PUSH(beliefs->passages, (Passage){edge->action, edge->weight, edge->choice, edge->target});
  PUSH(beliefs->ends, beliefs->passages.count);
  beliefs->bytes += visit->edge_count * sizeof(Passage) + sizeof(size_t) + 2 * sizeof(uint32_t);
  return true;
}

static void find_looks(Beliefs *beliefs) {
  const Space *const space = &beliefs->space;
  void *const worker = space->worker_new(space->self);
  Names looks = {0};
  Buffer seen = {0};
  for (StateId id = 0; id < beliefs->ends.count; id++) {
    const RoyState *const state = space->view(worker, store_state(&beliefs->explorer.store, id));
    seen.length = 0;
    for (size_t i = 0; i < beliefs->seen_variables.count; i++)
      buffer_add(&seen, (Span){(const char *)&state->values[beliefs->seen_variables.items[i]],
                               sizeof(int64_t)});
    PUSH(beliefs->looks, (uint32_t)names_add(&looks, buffer_span(&seen)));
  }
  buffer_free(&seen);
  names_free(&looks);
  space->worker_free(worker);
}

// ---- The subset construction

typedef struct {
  Sight sight;
  StateId state;
} Arrival;

typedef struct {
  uint32_t belief;
  Sight sight;
} Update;

typedef struct {
  ARRAY(Arrival) arrivals;
  ARRAY(StateId) members;
  bool *is_member;
} Builder;

static Sight sight_of(const Beliefs *beliefs, const Passage *step) {
  const uint32_t label =
      action_is_wait(step->action) ? ROY_NONE : model_label(beliefs->origin, step->action);
  return (Sight){label != ROY_NONE && beliefs->sees_action[label] ? label : ROY_NONE,
                 beliefs->looks.items[step->target]};
}

static bool is_silent(const Beliefs *beliefs, StateId from, Sight sight) {
  return sight.label == ROY_NONE && sight.looks == beliefs->looks.items[from];
}

static uint32_t look_up(const Beliefs *beliefs, Update update) {
  return beliefs->updated
      .items[names_find(&beliefs->updates, (Span){(const char *)&update, sizeof update})];
}

uint32_t beliefs_after(const Beliefs *beliefs, uint32_t belief, StateId from, const Passage *step) {
  const Sight sight = sight_of(beliefs, step);
  return is_silent(beliefs, from, sight) ? belief : look_up(beliefs, (Update){belief, sight});
}

uint32_t beliefs_at_start(const Beliefs *beliefs, StateId initial) {
  return look_up(beliefs, (Update){NO_BELIEF, {ROY_NONE, beliefs->looks.items[initial]}});
}

static int by_number(const void *left, const void *right) {
  const StateId a = *(const StateId *)left, b = *(const StateId *)right;
  return (a > b) - (a < b);
}

static int by_sight(const void *left, const void *right) {
  return memcmp(left, right, sizeof(Sight));
}

static void add_member(Builder *builder, StateId state) {
  if (!builder->is_member[state])
    PUSH(builder->members, state);
  builder->is_member[state] = true;
}

// Adds all that silent steps lead to, and numbers the set.
static uint32_t close_members(Beliefs *beliefs, Builder *builder) {
  for (size_t i = 0; i < builder->members.count; i++) {
    const StateId state = builder->members.items[i];
    for (size_t j = beliefs_first_passage(beliefs, state); j < beliefs->ends.items[state]; j++)
      if (is_silent(beliefs, state, sight_of(beliefs, &beliefs->passages.items[j])))
        add_member(builder, beliefs->passages.items[j].target);
  }
  qsort(builder->members.items, builder->members.count, sizeof(StateId), by_number);
  const Span set = {(const char *)builder->members.items, builder->members.count * sizeof(StateId)};
  const size_t fresh = beliefs->sets.count, belief = names_add(&beliefs->sets, set);
  while (builder->members.count)
    builder->is_member[builder->members.items[--builder->members.count]] = false;
  enum { BYTES_OF_A_NAME = 64 };
  beliefs->bytes += BYTES_OF_A_NAME + (belief == fresh ? BYTES_OF_A_NAME + set.length : 0);
  return (uint32_t)belief;
}

static void add_updates(Beliefs *beliefs, Builder *builder, uint32_t belief) {
  RESERVE(builder->arrivals, 1);
  const Arrival *const arrivals = builder->arrivals.items;
  const size_t count = builder->arrivals.count;
  qsort(builder->arrivals.items, count, sizeof *arrivals, by_sight);
  for (size_t i = 0; i < count; i++) {
    add_member(builder, arrivals[i].state);
    if (i + 1 < count && by_sight(&arrivals[i], &arrivals[i + 1]) == 0)
      continue;
    const Update update = {belief, arrivals[i].sight};
    names_add(&beliefs->updates, (Span){(const char *)&update, sizeof update});
    PUSH(beliefs->updated, close_members(beliefs, builder));
  }
  builder->arrivals.count = 0;
}

static void gather_arrivals(const Beliefs *beliefs, Builder *builder, uint32_t belief) {
  for (size_t i = 0; i < belief_size(beliefs, belief); i++) {
    const StateId state = belief_member(beliefs, belief, i);
    for (size_t j = beliefs_first_passage(beliefs, state); j < beliefs->ends.items[state]; j++) {
      const Passage *const step = &beliefs->passages.items[j];
      const Sight sight = sight_of(beliefs, step);
      if (!is_silent(beliefs, state, sight))
        PUSH(builder->arrivals, (Arrival){sight, step->target});
    }
  }
}

static Exploration find_beliefs(Beliefs *beliefs, Budget budget) {
  Builder builder = {.is_member = allocate(beliefs->ends.count + 1, sizeof(bool))};
  for (StateId id = 0; id < beliefs->explorer.initial_count; id++)
    PUSH(builder.arrivals, (Arrival){{ROY_NONE, beliefs->looks.items[id]}, id});
  add_updates(beliefs, &builder, NO_BELIEF);
  Exploration end = EXPLORE_COMPLETE;
  for (uint32_t belief = 0; belief < beliefs->sets.count && end == EXPLORE_COMPLETE; belief++) {
    gather_arrivals(beliefs, &builder, belief);
    add_updates(beliefs, &builder, belief);
    if (beliefs->bytes + store_bytes(&beliefs->explorer.store) > budget.memory)
      end = EXPLORE_OUT_OF_MEMORY;
    else if (clock_seconds() > budget.deadline)
      end = EXPLORE_OUT_OF_TIME;
  }
  free(builder.arrivals.items);
  free(builder.members.items);
  free(builder.is_member);
  return end;
}

Translated beliefs_build(Beliefs *beliefs, const Model *source, Budget budget, Error *error) {
  beliefs->space = source->space;
  beliefs->space.covers = NULL;
  const Visitor visitor = {beliefs, .record = record, .bytes = &beliefs->bytes};
  if (!explorer_init(&beliefs->explorer, &beliefs->space, budget, visitor, error))
    return TRANSLATE_FAULT;
  Exploration end = explorer_run(&beliefs->explorer, SIZE_MAX, error);
  if (end == EXPLORE_COMPLETE) {
    find_looks(beliefs);
    end = find_beliefs(beliefs, budget);
  }
  if (end == EXPLORE_COMPLETE || end == EXPLORE_FAULT)
    return end == EXPLORE_FAULT ? TRANSLATE_FAULT : TRANSLATE_OK;
  Buffer why = {0};
  explorer_explain(&beliefs->explorer, end, &why);
  buffer_add_text(&why, " and ");
  text_add_count(&why, beliefs->sets.count);
  error_set(error, "%s beliefs", buffer_string(&why));
  buffer_free(&why);
  return TRANSLATE_DECLINED;
}

void beliefs_free(Beliefs *beliefs) {
  explorer_free(&beliefs->explorer);
  names_free(&beliefs->sets);
  names_free(&beliefs->updates);
  free(beliefs->sees_action);
  free(beliefs->seen_variables.items);
  free(beliefs->passages.items);
  free(beliefs->ends.items);
  free(beliefs->looks.items);
  free(beliefs->updated.items);
}
