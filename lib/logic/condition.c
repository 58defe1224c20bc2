#include "logic/condition.h"

#include "logic/parser.h"
#include "logic/rows/features.h"
#include "logic/rows/names.h"

struct Condition {
  Arena arena;
  Needs needs;
  Features features;
  const Term *term;
};

struct ConditionRun {
  const Condition *condition;
  FeatureState *states;
  ARRAY(double) reals;
};

Condition *condition_compile(Span text, const Areas *areas, const char *time_name, Error *error) {
  Condition *const condition = allocate(1, sizeof *condition);
  Arena *const arena = &condition->arena;
  condition->features = (Features){&condition->needs, areas};
  const Scope scope = features_scope(&condition->features, arena);
  const Expr *expr = parse_text(arena, text, DIALECT_TRACE, NULL, 1, error);
  if (expr)
    expr = names_settle(arena, &(Definitions){.time_name = time_name}, expr, true, error);
  if (expr)
    condition->term = term_compile_as(&scope, expr, TYPE_BOOLEAN, error);
  if (condition->term)
    return condition;
  condition_free(condition);
  return NULL;
}

void condition_free(Condition *condition) {
  if (!condition)
    return;
  free(condition->features.list.items);
  free(condition->needs.columns.items);
  arena_free(&condition->arena);
  free(condition);
}

void condition_query(const Condition *condition, TraceQuery *query) {
  query->columns = condition->needs.columns.items;
  query->column_count = condition->needs.columns.count;
  query->needs_position |= condition->needs.position;
}

ConditionRun *condition_run_new(const Condition *condition) {
  ConditionRun *const run = allocate(1, sizeof *run);
  run->condition = condition;
  run->states = feature_states_new(&condition->features);
  return run;
}

void condition_run_free(ConditionRun *run) {
  if (!run)
    return;
  feature_states_free(&run->condition->features, run->states);
  free(run->reals.items);
  free(run);
}

bool condition_run_rows(ConditionRun *run, const Trace *trace, const Rows *rows, bool *holds,
                        Error *error) {
  const Features *const features = &run->condition->features;
  RESERVE(run->reals, rows->count * features->width);
  if (!features_fill(features, run->states, trace, rows, run->reals.items, error))
    return false;
  term_holds_on_rows(run->condition->term, run->reals.items, features->width, rows->count, holds);
  return true;
}
