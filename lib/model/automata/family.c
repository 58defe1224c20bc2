#include "model/automata/family.h"

#include "model/automata/semantics.h"
#include "model/automata/tck.h"
#include "model/picture.h"
#include "model/probe.h"

static double is_at(const void *process, size_t ordinal, Valuation *valuation) {
  return valuation->integers[((const Process *)process)->variable] == (int64_t)ordinal;
}

// PROCESS.LOCATION, where either name may hold dots.
static const Term *resolve_location(const Automata *automata, Arena *arena, Span name) {
  for (size_t dot = 0; dot < name.length; dot++) {
    const size_t index = name.text[dot] == '.'
                             ? names_find(&automata->process_names, (Span){name.text, dot})
                             : NAME_ABSENT;
    if (index == NAME_ABSENT)
      continue;
    const Process *const process = &automata->processes.items[index];
    const size_t ordinal =
        names_find(&process->location_names, (Span){name.text + dot + 1, name.length - dot - 1});
    if (ordinal != NAME_ABSENT)
      return term_callback(arena, TYPE_BOOLEAN, is_at, process, ordinal);
  }
  return NULL;
}

static const Term *resolve_other(const Automata *automata, const Scope *scope, const Expr *expr,
                                 Error *error) {
  const Term *const term = model_resolve_usual(scope, expr, error);
  Span location = expr->name;
  const size_t index = !term && expr->kind == EXPR_NAME
                           ? names_find(&automata->process_names, span_cut(&location, '.'))
                           : NAME_ABSENT;
  if (index != NAME_ABSENT) {
    error_set(error, "process \"%s\" has no location \"%.*s\"",
              automata->process_names.items[index].text, SPAN_ARGS(location));
    names_suggest(&automata->processes.items[index].location_names, location, error);
  }
  return term;
}

static const Term *resolve(const Model *model, const Scope *scope, const Expr *expr, Error *error) {
  const Automata *const automata = model->self;
  const Term *term = NULL;
  if (expr->kind == EXPR_INDEX || (expr->kind == EXPR_NAME && !span_is(expr->name, "deadlock")))
    term = automata_declared_term(automata, scope->arena, expr);
  if (!term && expr->kind == EXPR_NAME)
    term = resolve_location(automata, scope->arena, expr->name);
  return term ? term : resolve_other(automata, scope, expr, error);
}

static Span node_id(const Model *model, uint32_t index, Buffer *id) {
  const Automata *const automata = model->self;
  const Location *const location = &automata->locations.items[index];
  const Process *const process = &automata->processes.items[location->process];
  id->length = 0;
  buffer_printf(id, "%s.%s", model->context->variables.items[process->variable].name.text,
                process->location_names.items[location->ordinal].text);
  return buffer_span(id);
}

static Span caption(Span name, Span attributes, Buffer *label) {
  label->length = 0;
  buffer_add(label, name);
  buffer_add_text(label, span_trim(attributes).length ? "\n" : "");
  buffer_add(label, span_trim(attributes));
  return buffer_span(label);
}

static void draw_structure(const Model *model, Buffer *out) {
  const Automata *const automata = model->self;
  Buffer from = {0}, to = {0}, label = {0};
  for (uint32_t i = 0; i < automata->locations.count; i++) {
    const Location *const location = &automata->locations.items[i];
    const Process *const process = &automata->processes.items[location->process];
    const Span name = process->location_names.items[location->ordinal];
    const char *const cluster = model->context->variables.items[process->variable].name.text;
    picture_node(out, (PictureNode){node_id(model, i, &from), caption(name, location->text, &label),
                                    .cluster = cluster, .start = location->initial});
  }
  for (size_t i = 0; i < automata->edges.count; i++) {
    const AutomatonEdge *const edge = &automata->edges.items[i];
    const Span event = automata->event_names.items[edge->event];
    picture_edge(out, (PictureEdge){node_id(model, edge->source, &from),
                                    node_id(model, edge->target, &to),
                                    caption(event, edge->text, &label)});
  }
  buffer_free(&from);
  buffer_free(&to);
  buffer_free(&label);
}

static bool read_tck(const ModelFile *file, Model *model, Error *error) {
  Automata *const automata = allocate(1, sizeof *automata);
  model->self = automata;
  model->table = automata_semantics;
  model->resolve = resolve;
  model->draw_structure = draw_structure;
  if (!tck_read(file, automata, model->context, error))
    return false;
  model->semantics = automata->timed ? "ta" : "automata";
  model->table.characteristics = automata->timed ? ROY_TIMED : 0;
  for (size_t i = 0; i < automata->locations.count; i++)
    model->halts_time |= location_halts_time(&automata->locations.items[i]);
  return true;
}

const Family automata_family = {
    .readers =
        (const Reader[]){{"tck", (const char *const[]){".tck", NULL}, tck_recognises, read_tck},
                         {0}},
    .semantics = (const Semantics[]){{"ta", ROY_TIMED | CAN_ACT | CAN_CONSTRAIN},
                                     {"automata", CAN_ACT},
                                     {0}},
};
