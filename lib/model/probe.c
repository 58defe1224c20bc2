#include "model/probe.h"

#include "model/state.h"

static double is_deadlock(const void *context, size_t argument, Valuation *valuation) {
  (void)context, (void)argument;
  return ((const Probe *)valuation->state)->state->deadlock;
}

// `marked` is NULL, or shows the actions that this one takes part in.
static double is_enabled(const void *marked, size_t label, Valuation *valuation) {
  Probe *const probe = (Probe *)valuation->state;
  const Model *const model = probe->origin;
  if (model->enabled)
    return model->enabled(model, probe->state, (uint32_t)label);
  probe->failed |=
      model->table.actions(&probe->work, probe->state, gather_clear(&probe->gather)) == ROY_FAULT;
  for (size_t i = 0; i < probe->gather.actions.count; i++) {
    const uint32_t listed = model_label(model, probe->gather.actions.items[i]);
    if (listed == label || (marked && listed != ROY_NONE && ((const bool *)marked)[listed]))
      return true;
  }
  return false;
}

static const bool *mark_wholes(const Context *context, size_t label, Arena *arena) {
  if (context->joined.count == 0)
    return NULL;
  bool *const marked = arena_allocate(arena, context->actions.count);
  memset(marked, 0, context->actions.count);
  marked[label] = true;
  context_mark_wholes(context, marked);
  return marked;
}

static const Term *resolve_enabled(const Scope *scope, const Expr *call, Error *error) {
  const Model *const origin = model_origin(scope->context);
  const Names *const actions = &origin->context->actions;
  if (call->count != 1 || call->operands[0]->kind != EXPR_NAME) {
    error_set(error, "enabled takes the name of one transition or action");
    return NULL;
  }
  const Span name = call->operands[0]->name;
  const size_t label = names_find(actions, name);
  if (label != NAME_ABSENT && (origin->enabled || origin->table.actions))
    return term_callback(scope->arena, TYPE_BOOLEAN, is_enabled,
                         mark_wholes(origin->context, label, scope->arena), label);
  error_set(error, "the model has no transition or action \"%.*s\"", SPAN_ARGS(name));
  names_suggest(actions, name, error);
  return NULL;
}

static const Term *resolve_name(const Scope *scope, Span name, bool quoted, Error *error) {
  const Context *const context = ((const Model *)scope->context)->context;
  const Symbol *symbol = context_find(context, name);
  if (span_is(name, "deadlock") && !(symbol && quoted))
    return term_callback(scope->arena, TYPE_BOOLEAN, is_deadlock, NULL, 0);
  if (!symbol && span_starts_with(name, "var."))
    symbol = context_find(context, (Span){name.text + 4, name.length - 4});
  if (symbol && symbol->kind == SYMBOL_CLOCK)
    return term_variable(scope->arena, TYPE_REAL, symbol->index);
  if (symbol) {
    const bool boolean = context->variables.items[symbol->index].boolean;
    return term_variable(scope->arena, boolean ? TYPE_BOOLEAN : TYPE_INTEGER, symbol->index);
  }
  error_set(error, "the model has no place or variable \"%.*s\"", SPAN_ARGS(name));
  if (names_find(&context->actions, name) != NAME_ABSENT)
    error_append(error, "; did you mean enabled(%.*s)?", SPAN_ARGS(name));
  else
    names_suggest(&context->names, name, error);
  return NULL;
}

const Term *model_resolve_usual(const Scope *scope, const Expr *expr, Error *error) {
  if (expr->kind == EXPR_NAME)
    return resolve_name(scope, expr->name, expr->quoted, error);
  if (expr->kind == EXPR_INDEX)
    return resolve_name(scope, expr->source, false, error);
  if (expr_is_call(expr, "enabled"))
    return resolve_enabled(scope, expr, error);
  term_unknown(expr, error);
  return NULL;
}

const Term *model_resolve_from(const Model *model, const Scope *scope, const Expr *expr,
                               Error *error) {
  for (; model; model = model->source)
    if (model->resolve)
      return model->resolve(model, scope, expr, error);
  return model_resolve_usual(scope, expr, error);
}

static const Term *resolve(const Scope *scope, const Expr *expr, Error *error) {
  const Model *const model = scope->context;
  return model->resolve ? model->resolve(model, scope, expr, error)
                        : model_resolve_from(model->source, scope, expr, error);
}

Scope model_scope(const Model *model, Arena *arena) {
  return (Scope){.arena = arena, .resolve = resolve, .context = (void *)model, .lenient = true};
}

void probe_init(Probe *probe, const Model *model) {
  const Model *const origin = model_origin(model);
  *probe = (Probe){.valuation = {.state = probe},
                   .origin = origin,
                   .work = work_new(origin),
                   .gather = gather_new()};
}

void probe_free(Probe *probe) {
  work_free(probe->origin, &probe->work);
  gather_free(&probe->gather);
}

bool probe_explain(Probe *probe, Error *error) {
  if (valuation_check(&probe->valuation, error))
    work_check(&probe->work, ROY_FAULT, error);
  probe->failed = false;
  Buffer state = {0};
  state_describe(probe->origin->context, probe->state, &state);
  error_append(error, ", in the state %s", buffer_string(&state));
  buffer_free(&state);
  return false;
}
