#include "model/automata/automata.h"

#include "model/automata/bounds.h"

enum { MOST_INITIAL_STATES = 1000000000 };

const Term *automata_term_of(const Declared *declared, Arena *arena, const Expr *expr) {
  return expr->kind == EXPR_NAME && declared->length == 1
             ? term_variable(arena, declared->type, declared->slot)
             : term_array(arena, declared->type, declared->slot, declared->length);
}

const Term *automata_declared_term(const Automata *automata, Arena *arena, const Expr *expr) {
  const bool named = expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX;
  const size_t index = named ? names_find(&automata->declared_names, expr->name) : NAME_ABSENT;
  return index == NAME_ABSENT ? NULL
                              : automata_term_of(&automata->declared.items[index], arena, expr);
}

static int by_source(const void *left, const void *right) {
  const AutomatonEdge *const a = left, *const b = right;
  if (a->source != b->source)
    return a->source < b->source ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

static void index_edges(Automata *automata) {
  RESERVE(automata->edges, 1);
  qsort(automata->edges.items, automata->edges.count, sizeof(AutomatonEdge), by_source);
  uint32_t at = 0;
  for (uint32_t i = 0; i < automata->locations.count; i++) {
    const uint32_t first = at;
    while (at < automata->edges.count && automata->edges.items[at].source == i)
      at++;
    automata->locations.items[i].edges = (Stretch){first, at};
  }
}

static bool lists_pair(const Names *pairs, uint32_t process, uint32_t event) {
  const uint32_t pair[] = {process, event};
  return names_find(pairs, (Span){(const char *)pair, sizeof pair}) != NAME_ABSENT;
}

static bool classify_edges(Automata *automata, Context *context, Error *error) {
  Names synchronous = {0}, weak = {0};
  for (size_t i = 0; i < automata->parties.count; i++) {
    const Party party = automata->parties.items[i];
    const uint32_t pair[] = {party.process, party.event};
    names_add(party.weak ? &weak : &synchronous, (Span){(const char *)pair, sizeof pair});
  }
  bool ok = true;
  for (size_t i = 0; ok && i < automata->edges.count; i++) {
    AutomatonEdge *const edge = &automata->edges.items[i];
    const uint32_t process = automata->locations.items[edge->source].process;
    const bool is_weak = lists_pair(&weak, process, edge->event);
    edge->synchronous = is_weak || lists_pair(&synchronous, process, edge->event);
    if (!edge->synchronous)
      edge->action = context_action(context, automata->event_names.items[edge->event]);
    if (is_weak && edge->guard.tests.first != edge->guard.tests.end)
      ok = FAIL_AT(error, automata->file, edge->line,
                   "a clock guard on a weakly synchronised edge is not supported");
  }
  names_free(&synchronous);
  names_free(&weak);
  return ok;
}

// A synchronisation is named for its events, each once: "appr+appr1".
static void name_rendezvous(const Automata *automata, Rendezvous *rendezvous, Context *context) {
  Names events = {0};
  Buffer name = {0};
  for (uint32_t i = rendezvous->parties.first; i < rendezvous->parties.end; i++)
    names_add(&events, automata->event_names.items[automata->parties.items[i].event]);
  for (size_t i = 0; i < events.count; i++)
    buffer_printf(&name, "%s%s", i ? "+" : "", events.items[i].text);
  rendezvous->action = context_action(context, buffer_span(&name));
  for (size_t i = 0; events.count > 1 && i < events.count; i++) {
    const Joined joined = {context_action(context, events.items[i]), rendezvous->action};
    PUSH(context->joined, joined);
  }
  buffer_free(&name);
  names_free(&events);
}

// TChecker keeps processes, labels and variables apart, and a row cannot.
static Span distinct_name(Buffer *scratch, const char *prefix, Span name, bool clashes) {
  scratch->length = 0;
  buffer_add_text(scratch, clashes ? prefix : "");
  buffer_add(scratch, name);
  return buffer_span(scratch);
}

static void declare_labels(Automata *automata, Context *context, Buffer *scratch) {
  for (size_t i = 0; i < automata->labellings.count; i++) {
    const Span name = automata->label_names.items[automata->labellings.items[i]];
    const bool clashes = names_find(&automata->declared_names, name) != NAME_ABSENT;
    automata->labellings.items[i] =
        context_flag(context, distinct_name(scratch, "label.", name, clashes));
  }
}

static bool declare_process(Automata *automata, size_t index, Context *context, Buffer *scratch,
                            Error *error) {
  Process *const process = &automata->processes.items[index];
  const Span name = automata->process_names.items[index];
  if (process->initial.count == 0)
    return FAIL_AT(error, automata->file, process->line, "process \"%s\" has no initial location",
                   name.text);
  automata->initial_count *= process->initial.count;
  if (automata->initial_count > MOST_INITIAL_STATES)
    return FAIL_AT(error, automata->file, process->line, "more than %d initial states",
                   MOST_INITIAL_STATES);
  const bool clashes = names_find(&automata->declared_names, name) != NAME_ABSENT ||
                       names_find(&automata->label_names, name) != NAME_ABSENT;
  process->variable = context_variable(context, distinct_name(scratch, "process.", name, clashes),
                                       0, (int64_t)process->locations.count - 1);
  context->variables.items[process->variable].value_names = process->location_names.items;
  return true;
}

bool automata_finish(Automata *automata, Context *context, Error *error) {
  if (automata->processes.count == 0)
    return FAIL(error, "%s: the system has no process", automata->file);
  Buffer scratch = {0};
  bool ok = true;
  automata->initial_count = 1;
  for (size_t i = 0; ok && i < automata->processes.count; i++)
    ok = declare_process(automata, i, context, &scratch, error);
  declare_labels(automata, context, &scratch);
  buffer_free(&scratch);
  for (size_t i = 0; i < automata->rendezvous.count; i++)
    name_rendezvous(automata, &automata->rendezvous.items[i], context);
  index_edges(automata);
  return ok && classify_edges(automata, context, error) &&
         automata_find_bounds(automata, context, error);
}

void automata_free(Automata *automata) {
  for (size_t i = 0; i < automata->processes.count; i++) {
    names_free(&automata->processes.items[i].location_names);
    free(automata->processes.items[i].locations.items);
    free(automata->processes.items[i].initial.items);
  }
  arena_free(&automata->arena);
  names_free(&automata->process_names);
  names_free(&automata->event_names);
  names_free(&automata->label_names);
  names_free(&automata->declared_names);
  free(automata->processes.items);
  free(automata->declared.items);
  free(automata->locations.items);
  free(automata->edges.items);
  free(automata->parties.items);
  free(automata->rendezvous.items);
  free(automata->tests.items);
  free(automata->orders.items);
  free(automata->labellings.items);
  free(automata->bounds.items);
  free(automata->largest_resets.items);
}
