#include "model/prism/family.h"

#include "model/prism/properties.h"
#include "model/prism/table.h"
#include "model/probe.h"

static void explain_unknown(const PrismProgram *program, const Expr *expr, Error *error) {
  const Names *const lists[] = {&program->names[expr->quoted], &program->context->names};
  Suggestion suggestion = {.wrong = expr->name};
  for (size_t list = 0; list < LENGTH(lists); list++)
    for (size_t i = 0; i < lists[list]->count; i++)
      suggestion_consider(&suggestion, lists[list]->items[i]);
  error_set(error, "the model has no %s \"%.*s\"",
            expr->quoted ? "label" : "variable, constant or formula", SPAN_ARGS(expr->name));
  error_suggest(error, &suggestion);
}

// A label needs its quotes, and a formula its lack of them, only where both have the name.
static const Term *resolve(const Model *model, const Scope *scope, const Expr *expr, Error *error) {
  const PrismProgram *const program = model->self;
  if (expr->kind != EXPR_NAME)
    return model_resolve_usual(scope, expr, error);
  size_t number = names_find(&program->names[expr->quoted], expr->name);
  if (number != NAME_ABSENT)
    return program->meanings[expr->quoted].items[number];
  const Term *const usual = model_resolve_usual(scope, expr, error);
  if (usual)
    return usual;
  number = names_find(&program->names[!expr->quoted], expr->name);
  if (number != NAME_ABSENT)
    return program->meanings[!expr->quoted].items[number];
  if (names_find(&program->context->actions, expr->name) == NAME_ABSENT)
    explain_unknown(program, expr, error);
  return NULL;
}

static const char *const type_names[] = {
    [PRISM_DTMC] = "dtmc", [PRISM_CTMC] = "ctmc", [PRISM_MDP] = "mdp", [PRISM_SMG] = "smg"};

static bool read_model(const ModelFile *file, Model *model, Error *error) {
  PrismProgram *const program = allocate(1, sizeof *program);
  PrismSyntax syntax = {0};
  const char *const path = arena_keep(&program->arena, span_of(file->path)).text;
  const bool compiled = prism_parse(&syntax, &program->arena, file->text, path, error) &&
                        prism_compile(program, &syntax, model->context, error);
  prism_syntax_free(&syntax);
  model->semantics = type_names[program->type];
  model->self = program;
  model->table = prism_table(program);
  model->every_initial = true;
  model->resolve = resolve;
  model->read_queries = prism_read_properties;
  return compiled;
}

static Translated translate(const Model *source, Batch batch, const Request *request, Model *target,
                            Error *error) {
  (void)batch, (void)request, (void)error;
  target->space = prism_space(source->self);
  return TRANSLATE_OK;
}

enum {
  USUAL = ROY_STOCHASTIC | CAN_ACT | CAN_BRANCH | CAN_REWARD | CAN_DRAW,
  KINDS = QUERY_ANY & ~QUERY_DEADLINE,
  KEPT = ROY_STOCHASTIC | ROY_RATES | ROY_DECISIONS | ROY_GAME
};

const Family prism_family = {
    .readers = (const Reader[]){{"prism",
                                 (const char *const[]){".prism", ".pm", ".sm", ".nm", ".smg", NULL},
                                 prism_recognises, read_model},
                                {0}},
    .semantics = (const Semantics[]){{"dtmc", USUAL},
                                     {"ctmc", USUAL | ROY_RATES},
                                     {"mdp", USUAL | ROY_DECISIONS},
                                     {"smg", USUAL | ROY_DECISIONS | ROY_GAME | CAN_OWN},
                                     {0}},
    .translations =
        (const Translation[]){{"commands", {"dtmc", 0, 0, KINDS}, "state-graph", KEPT, translate},
                              {"commands", {"ctmc", 0, 0, KINDS}, "state-graph", KEPT, translate},
                              {"commands", {"mdp", 0, 0, KINDS}, "state-graph", KEPT, translate},
                              {"commands", {"smg", 0, 0, KINDS}, "state-graph", KEPT, translate},
                              {0}},
};
