#include "model/prism/compiler.h"

static bool require_values(const PrismCompiler *compiler) {
  const Definitions *const definitions = &compiler->syntax->definitions;
  Buffer example = {0};
  uint32_t line = 0;
  size_t missing = 0;
  for (size_t i = 0; i < definitions->items[false].count; i++) {
    const PrismDefinition *const constant = &definitions->items[false].items[i];
    if (constant->body)
      continue;
    line = missing ? line : constant->line;
    buffer_printf(&example, "%s%.*s=VALUE", missing++ ? "," : "", SPAN_ARGS(constant->name));
  }
  const bool complete =
      missing == 0 ||
      PRISM_FAIL(compiler, line, "%s no value; give -c %s",
                 missing == 1 ? "a constant has" : "some constants have", buffer_string(&example));
  buffer_free(&example);
  return complete;
}

static bool compile_reward_item(const PrismScope *scope, const RewardItemSyntax *syntax,
                                PrismRewardItem *item) {
  PrismCompiler *const compiler = scope->compiler;
  *item = (PrismRewardItem){syntax->on_action, ROY_NONE};
  size_t action = 0;
  if (syntax->action.length) {
    if (!prism_find(compiler, &compiler->action_names, "action", syntax->action,
                    syntax->guard->line, &action))
      return false;
    item->label = context_action(compiler->context, syntax->action);
  }
  return prism_compile_memo(scope, syntax->guard, TYPE_BOOLEAN, &item->guard) &&
         prism_compile_memo(scope, syntax->value, TYPE_REAL, &item->value);
}

// A structure without a name goes by its number.
static bool declare_rewards(PrismCompiler *compiler, size_t number, uint32_t *index) {
  const Token name = compiler->syntax->rewards.items[number].name;
  const size_t known = compiler->context->rewards.count;
  Buffer digits = {0};
  buffer_printf(&digits, "%zu", number + 1);
  *index = context_reward(compiler->context, name.text.length ? name.text : buffer_span(&digits));
  buffer_free(&digits);
  return *index == known ||
         PRISM_FAIL(compiler, name.line, "the rewards \"%.*s\" are declared twice",
                    SPAN_ARGS(compiler->context->rewards.items[*index]));
}

static bool compile_rewards(PrismCompiler *compiler) {
  const PrismSyntax *const syntax = compiler->syntax;
  PrismScope scope;
  prism_scope_init(&scope, compiler, NULL, false);
  for (size_t number = 0; number < syntax->rewards.count; number++) {
    const Stretch written = syntax->rewards.items[number].items;
    const size_t count = written.end - written.first;
    PrismRewardItem *const items = arena_allocate(&compiler->program->arena, count * sizeof *items);
    PrismRewards rewards = {0, syntax->rewards.items[number].name.line, items, count};
    if (!declare_rewards(compiler, number, &rewards.index))
      return false;
    for (size_t i = 0; i < count; i++)
      if (!compile_reward_item(&scope, &syntax->reward_items.items[written.first + i], &items[i]))
        return false;
    PUSH(compiler->program->rewards, rewards);
  }
  return true;
}

bool prism_compile(PrismProgram *program, PrismSyntax *syntax, Context *context, Error *error) {
  program->context = context;
  program->file = syntax->file;
  program->type = syntax->type;
  if (syntax->modules.count > PRISM_MOST_MODULES)
    return FAIL_AT(error, syntax->file, syntax->modules.items[PRISM_MOST_MODULES].name.line,
                   "the model has more than %d modules", PRISM_MOST_MODULES);
  PrismCompiler compiler = {
      .program = program,
      .syntax = syntax,
      .context = context,
      .defined = allocate(syntax->definitions.items[false].count, sizeof(const Term *)),
      .error = error};
  const bool compiled =
      prism_apply_settings(&syntax->definitions, context, &program->arena, syntax->file, error) &&
      require_values(&compiler) && prism_compile_variables(&compiler) &&
      prism_compile_definitions(&compiler) && prism_compile_commands(&compiler) &&
      compile_rewards(&compiler);
  free(compiler.defined);
  free(compiler.owners.items);
  names_free(&compiler.variable_names);
  names_free(&compiler.action_names);
  return compiled;
}

void prism_export(PrismProgram *program, Span name, bool label, const Term *meaning) {
  names_add(&program->names[label], name);
  PUSH(program->meanings[label], meaning);
}

void prism_program_free(PrismProgram *program) {
  for (size_t i = 0; i < LENGTH(program->names); i++) {
    names_free(&program->names[i]);
    free(program->meanings[i].items);
  }
  arena_free(&program->arena);
  memos_free(&program->memos);
  free(program->fields.items);
  free(program->commands.items);
  free(program->groups.items);
  free(program->sieves.items);
  free(program->rewards.items);
  free(program->initial.items);
}
