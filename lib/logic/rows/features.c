// Finds a formula's features as its terms are compiled.
#include "logic/rows/features.h"

#include "logic/rows/names.h"

size_t needs_column(Needs *needs, Span name, ColumnKind kind) {
  for (size_t i = 0; i < needs->columns.count; i++)
    if (needs->columns.items[i].kind == kind && span_equal(needs->columns.items[i].name, name))
      return i;
  PUSH(needs->columns, (Column){.name = name, .kind = kind});
  return needs->columns.count - 1;
}

static const Term *term_of(Arena *arena, const Feature *feature) {
  const bool is_condition = feature->kind == FEATURE_TRUTH || feature->kind == FEATURE_INSIDE ||
                            feature->kind == FEATURE_SAME_TEXT;
  return is_condition ? term_flag(arena, feature->slot)
                      : term_variable(arena, TYPE_REAL, feature->slot);
}

static const Feature *find(const Features *features, const Expr *expr, bool as_text) {
  for (size_t i = 0; i < features->list.count; i++) {
    const Feature *const feature = &features->list.items[i];
    if ((feature->kind == FEATURE_TEXT) == as_text && expr_equal(feature->expr, expr))
      return feature;
  }
  return NULL;
}

static const Feature *add(Features *features, Feature feature) {
  feature.slot = features->width;
  features->width += feature.kind == FEATURE_TEXT ? TEXT_SLOTS : 1;
  PUSH(features->list, feature);
  return &features->list.items[features->list.count - 1];
}

// A column called q[0] needs no backquotes.
static Span column_name(const Expr *expr) {
  return expr->kind == EXPR_INDEX ? expr->source : expr->name;
}

static void read_column(Features *features, const Expr *column, ColumnKind kind, Feature *feature) {
  feature->name = column_name(column);
  feature->columns[0] = needs_column(features->needs, feature->name, kind);
}

static bool read_cells(Features *features, const Expr *expr, ColumnKind kind, Feature *feature,
                       Error *error) {
  for (size_t i = 0; i < 2; i++) {
    const Expr *side = expr->operands[i];
    if (expr_is_call(side, "text") && side->count == 1)
      side = side->operands[0];
    if (side->kind == EXPR_STRING && (i == 0 || feature->columns[0] != SIZE_MAX)) {
      feature->columns[i] = SIZE_MAX;
      feature->text = side->name;
      continue;
    }
    if (side->kind != EXPR_NAME && side->kind != EXPR_INDEX)
      return FAIL(error, "text can only be compared with a column, in %.*s", EXPR_ARGS(expr));
    Feature shown = {.kind = FEATURE_TEXT, .expr = side};
    read_column(features, side, kind, &shown);
    feature->columns[i] = shown.columns[0];
    if (features->shown && !find(features, side, true))
      add(features, shown);
  }
  return true;
}

static bool read_area(const Scope *scope, const Expr *call, Feature *feature, Error *error) {
  Features *const features = scope->context;
  const Expr *const name = call->operands[0];
  const bool covers = feature->kind == FEATURE_COVERED;
  if ((name->kind != EXPR_NAME && name->kind != EXPR_STRING) || call->count > (covers ? 2 : 1))
    return FAIL(error, "write %s, with backquotes round an unusual name, not %.*s",
                covers ? "covered(AREA) or covered(AREA, CONDITION)" : "in(AREA)", EXPR_ARGS(call));
  features->needs->position = true;
  feature->area = areas_find(features->areas, name->name, error);
  if (feature->area && call->count == 2)
    feature->condition = term_compile_as(scope, call->operands[1], TYPE_BOOLEAN, error);
  return feature->area && (call->count == 1 || feature->condition);
}

static bool read_operand(const Scope *scope, const Expr *call, Feature *feature, Error *error) {
  if (call->count != 1)
    return FAIL(error, "%.*s takes one argument", SPAN_ARGS(call->name));
  const Expr *value = call->operands[0];
  if (value->kind == EXPR_WHERE && feature->kind != FEATURE_DIFFERENCE &&
      !expr_is_call(call, "count")) {
    feature->condition = term_compile_as(scope, value->operands[1], TYPE_BOOLEAN, error);
    if (!feature->condition)
      return false;
    value = value->operands[0];
  }
  if (value->kind == EXPR_NAME)
    feature->text = value->name;
  feature->value = expr_is_call(call, "count") ? term_compile_as(scope, value, TYPE_BOOLEAN, error)
                                               : term_compile(scope, value, error);
  return feature->value != NULL;
}

static bool read_sum(const Scope *scope, const Expr *call, Feature *feature, Error *error) {
  Features *const features = scope->context;
  ExactSum *const sum = arena_allocate(scope->arena, sizeof *sum);
  exact_sum_of(call, sum);
  feature->sum = sum;
  feature->value = term_compile(scope, call->operands[0], error);
  for (Part *part = sum->parts; feature->value && part < sum->parts + sum->count; part++) {
    if (part->cell)
      part->column = needs_column(features->needs, part->cell->name, COLUMN_EITHER);
    if (part->where)
      part->condition = term_compile_as(scope, part->where, TYPE_BOOLEAN, error);
  }
  return feature->value != NULL;
}

static const struct {
  const char *name;
  FeatureKind kind;
} calls[] = {{CALL_TRUTH, FEATURE_TRUTH},  {CALL_SAME_TEXT, FEATURE_SAME_TEXT},
             {"diff", FEATURE_DIFFERENCE}, {CALL_CELLS_DIFFER, FEATURE_CELLS_DIFFER},
             {"min", FEATURE_MIN},         {"max", FEATURE_MAX},
             {"sum", FEATURE_SUM},         {"count", FEATURE_SUM},
             {"avg", FEATURE_AVERAGE},     {"in", FEATURE_INSIDE},
             {"covered", FEATURE_COVERED}, {CALL_EXACT, FEATURE_EXACT}};

// Other tools' names for the operators.
static const char *operator_for(Span name) {
  static const char *const words[][2] = {
      {"always globally AG", "G"}, {"eventually finally EF AF", "F"}, {"next", "X"}, {"once", "O"},
      {"historically", "H"},       {"prev previous pre", "Y"},        {"not", "!"}};
  for (size_t i = 0; i < LENGTH(words); i++)
    if (span_is_among(name, words[i][0]))
      return words[i][1];
  return NULL;
}

static bool refuse(const Expr *expr, Error *error) {
  if (expr->kind == EXPR_CALL && operator_for(expr->name))
    return FAIL(error, "unknown function \"%.*s\"; write %s(...)", SPAN_ARGS(expr->name),
                operator_for(expr->name));
  if (expr->temporal)
    return FAIL(error, "\"%.*s\" looks at other rows, and cannot stand here", EXPR_ARGS(expr));
  if (expr->kind == EXPR_STRING || expr_is_call(expr, "text"))
    return FAIL(error,
                "the text %.*s can only be compared, with == or !=; a column's name takes "
                "backquotes",
                EXPR_ARGS(expr));
  term_unknown(expr, error);
  Suggestion suggestion = {.wrong = expr->name};
  for (size_t i = 0; i < LENGTH(calls); i++)
    if (calls[i].name[0] != ' ')
      suggestion_consider(&suggestion, span_of(calls[i].name));
  if (!strstr(error->message, "did you mean"))
    error_suggest(error, &suggestion);
  return false;
}

static bool read_feature(const Scope *scope, const Expr *expr, Feature *feature, Error *error) {
  Features *const features = scope->context;
  if (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX) {
    read_column(features, expr, COLUMN_NUMBER, feature);
    return true;
  }
  size_t index = 0;
  while (index < LENGTH(calls) && !expr_is_call(expr, calls[index].name))
    index++;
  if (index == LENGTH(calls))
    return refuse(expr, error);
  feature->kind = calls[index].kind;
  switch (feature->kind) {
  case FEATURE_TRUTH:
    read_column(features, expr->operands[0], COLUMN_BOOLEAN, feature);
    return true;
  case FEATURE_SAME_TEXT:
    return read_cells(features, expr, COLUMN_TEXT, feature, error);
  case FEATURE_CELLS_DIFFER:
    features->may_fail = true;
    return read_cells(features, expr, COLUMN_EITHER, feature, error);
  case FEATURE_EXACT:
    return read_sum(scope, expr, feature, error);
  case FEATURE_INSIDE:
  case FEATURE_COVERED:
    return read_area(scope, expr, feature, error);
  default:
    return read_operand(scope, expr, feature, error);
  }
}

static const Term *resolve(const Scope *scope, const Expr *expr, Error *error) {
  Features *const features = scope->context;
  const Feature *const known = find(features, expr, false);
  if (known)
    return term_of(scope->arena, known);
  Feature feature = {.kind = FEATURE_NUMBER, .expr = expr, .name = expr->source};
  return read_feature(scope, expr, &feature, error) ? term_of(scope->arena, add(features, feature))
                                                    : NULL;
}

Scope features_scope(Features *features, Arena *arena) {
  if (features->width == 0)
    features->width = 1;
  return (Scope){.arena = arena, .resolve = resolve, .context = features, .real = true};
}
