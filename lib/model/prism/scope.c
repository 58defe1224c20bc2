#include "model/prism/compiler.h"

static const Term *compile_definition(PrismCompiler *compiler, const PrismDefinition *definition,
                                      Error *error) {
  const Term **const known =
      &compiler->defined[definition - compiler->syntax->definitions.items[false].items];
  if (*known)
    return *known;
  PrismScope plain;
  prism_scope_init(&plain, compiler, NULL, definition->kind == PRISM_CONSTANT);
  double value = 0;
  if (definition->kind == PRISM_FORMULA)
    *known = term_compile(&plain.scope, definition->body, error);
  else if (term_compile_constant(&plain.scope, definition->body, definition->type, &value, error))
    *known = term_constant(plain.scope.arena, definition->type, value);
  return *known;
}

static const Term *resolve_variable(const PrismScope *scope, Span name, Error *error) {
  const PrismCompiler *const compiler = scope->compiler;
  const size_t number = names_find(&compiler->variable_names, name);
  if (number != NAME_ABSENT && !scope->constants_only) {
    const uint32_t slot = compiler->program->fields.items[number].slot;
    const bool boolean = compiler->context->variables.items[slot].boolean;
    return term_variable(scope->scope.arena, boolean ? TYPE_BOOLEAN : TYPE_INTEGER, slot);
  }
  error_set(error,
            scope->constants_only ? "\"%.*s\" is not a constant" : "\"%.*s\" is not declared",
            SPAN_ARGS(name));
  Suggestion suggestion = {.wrong = name};
  const Names *const defined = &compiler->syntax->definitions.names[false];
  for (size_t i = 0; i < defined->count; i++)
    suggestion_consider(&suggestion, defined->items[i]);
  for (size_t i = 0; !scope->constants_only && i < compiler->variable_names.count; i++)
    suggestion_consider(&suggestion, compiler->variable_names.items[i]);
  error_suggest(error, &suggestion);
  return NULL;
}

// A formula is expanded first, so a module's renaming reaches into it.
static const Term *resolve(const Scope *outer, const Expr *expr, Error *error) {
  const PrismScope *const scope = outer->context;
  const Definitions *const definitions = &scope->compiler->syntax->definitions;
  if (expr->kind != EXPR_NAME) {
    term_unknown(expr, error);
    return NULL;
  }
  if (expr->quoted) {
    error_set(error, "the label \"%.*s\" can be used in queries only", SPAN_ARGS(expr->name));
    return NULL;
  }
  const PrismDefinition *definition = prism_definition(definitions, expr->name, false);
  const bool renames = scope->module && scope->module->renamed.count;
  if (definition && definition->kind == PRISM_FORMULA && (renames || scope->constants_only))
    return term_compile(outer, definition->body, error);
  const Span name = prism_renamed(scope->module, expr->name);
  definition = prism_definition(definitions, name, false);
  return definition ? compile_definition(scope->compiler, definition, error)
                    : resolve_variable(scope, name, error);
}

void prism_scope_init(PrismScope *scope, PrismCompiler *compiler, const ModuleSyntax *module,
                      bool constants_only) {
  *scope = (PrismScope){
      {.arena = &compiler->program->arena, .resolve = resolve, .context = scope, .narrow = true},
      compiler,
      module,
      constants_only};
}

bool prism_compile_memo(const PrismScope *scope, const Expr *expr, Type type, Memo *memo) {
  PrismProgram *const program = scope->compiler->program;
  const Term *const term = term_compile_as(&scope->scope, expr, type, scope->compiler->error);
  if (term)
    *memo = memo_make(&program->memos, &program->arena, program->context, term);
  return term != NULL;
}

bool prism_compile_definitions(PrismCompiler *compiler) {
  const Definitions *const definitions = &compiler->syntax->definitions;
  PrismScope plain;
  prism_scope_init(&plain, compiler, NULL, false);
  for (int label = 0; label < 2; label++)
    for (size_t i = 0; i < definitions->items[label].count; i++) {
      const PrismDefinition *const definition = &definitions->items[label].items[i];
      const Term *const term =
          label ? term_compile_as(&plain.scope, definition->body, TYPE_BOOLEAN, compiler->error)
                : compile_definition(compiler, definition, compiler->error);
      if (!term)
        return false;
      prism_export(compiler->program, definition->name, label, term);
    }
  return true;
}

bool prism_find(const PrismCompiler *compiler, const Names *names, const char *kind, Span name,
                uint32_t line, size_t *number) {
  *number = names_find(names, name);
  if (*number != NAME_ABSENT)
    return true;
  error_set(compiler->error, "there is no %s \"%.*s\"", kind, SPAN_ARGS(name));
  names_suggest(names, name, compiler->error);
  error_locate(compiler->error, compiler->syntax->file, line);
  return false;
}
