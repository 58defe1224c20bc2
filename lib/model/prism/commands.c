#include "model/prism/compiler.h"

#include "model/prism/engine.h"

typedef struct {
  uint32_t module_count, last_module;
  uint32_t group, player;
} Action;

// A command of one module.
typedef struct {
  const CommandSyntax *syntax;
  uint32_t module, group;
  size_t action; // or NAME_ABSENT
} Instance;

// Who last assigned to a variable.
typedef struct {
  uint32_t group, module;
  const PrismBranch *branch;
} Writer;

typedef struct {
  PrismCompiler *compiler;
  ARRAY(Instance) instances;
  ARRAY(Action) actions;
  uint32_t *module_players;
  Writer *writers; // by field
} Commands;

static void add_instance(Commands *commands, uint32_t module, const CommandSyntax *syntax) {
  PrismCompiler *const compiler = commands->compiler;
  Instance instance = {syntax, module, 0, NAME_ABSENT};
  if (syntax->action.length) {
    const Span name = prism_renamed(&compiler->syntax->modules.items[module], syntax->action);
    instance.action = names_add(&compiler->action_names, name);
    if (instance.action == commands->actions.count)
      PUSH(commands->actions, (Action){0, ROY_NONE, ROY_NONE, ROY_NONE});
    Action *const action = &commands->actions.items[instance.action];
    action->module_count += action->last_module != module;
    action->last_module = module;
  }
  PUSH(commands->instances, instance);
}

static bool list_instances(Commands *commands) {
  const PrismSyntax *const syntax = commands->compiler->syntax;
  for (uint32_t number = 0; number < syntax->modules.count; number++) {
    const ModuleSyntax *const module = &syntax->modules.items[number];
    for (size_t i = module->commands.first; i < module->commands.end; i++)
      add_instance(commands, number, &syntax->commands.items[i]);
    if (commands->instances.count > PRISM_MOST_COMMANDS)
      return PRISM_FAIL(commands->compiler, module->name.line,
                        "the model has more than %d commands", PRISM_MOST_COMMANDS);
  }
  return true;
}

static bool assign_players(Commands *commands) {
  PrismCompiler *const compiler = commands->compiler;
  const PrismSyntax *const syntax = compiler->syntax;
  for (size_t i = 0; i < syntax->players.count; i++)
    context_player(compiler->context, syntax->players.items[i]);
  for (size_t i = 0; i < syntax->possessions.count; i++) {
    const PossessionSyntax *const owned = &syntax->possessions.items[i];
    size_t number = 0;
    if (syntax->type != PRISM_SMG)
      return PRISM_FAIL(compiler, owned->name.line, "only an smg has players");
    if (!prism_find(compiler, owned->is_action ? &compiler->action_names : &syntax->module_names,
                    owned->is_action ? "action" : "module", owned->name.text, owned->name.line,
                    &number))
      return false;
    uint32_t *const player = owned->is_action ? &commands->actions.items[number].player
                                              : &commands->module_players[number];
    if (*player != ROY_NONE)
      return PRISM_FAIL(compiler, owned->name.line, "%.*s belongs to a player already",
                        SPAN_ARGS(owned->name.text));
    *player = context_player(compiler->context, syntax->players.items[owned->player]);
  }
  return true;
}

static uint32_t group_of(Commands *commands, const Instance *instance) {
  PrismCompiler *const compiler = commands->compiler;
  PrismGroup group = {ROY_NONE, commands->module_players[instance->module], 1, ROY_NONE};
  if (instance->action != NAME_ABSENT) {
    Action *const action = &commands->actions.items[instance->action];
    if (action->module_count > 1 && action->group != ROY_NONE)
      return action->group;
    action->group = (uint32_t)compiler->program->groups.count;
    group.label = context_action(compiler->context, compiler->action_names.items[instance->action]);
    group.module_count = action->module_count;
    if (action->player != ROY_NONE || action->module_count > 1)
      group.player = action->player;
  }
  PUSH(compiler->program->groups, group);
  return (uint32_t)compiler->program->groups.count - 1;
}

static int compare_instances(const void *left, const void *right) {
  const Instance *const a = left, *const b = right;
  if (a->group != b->group)
    return a->group < b->group ? -1 : 1;
  if (a->module != b->module)
    return a->module < b->module ? -1 : 1;
  return (a->syntax > b->syntax) - (a->syntax < b->syntax);
}

static bool claim_variable(Commands *commands, size_t field, Writer writer, uint32_t line) {
  PrismCompiler *const compiler = commands->compiler;
  const Span name = compiler->variable_names.items[field];
  const uint32_t owner = compiler->owners.items[field];
  const Writer last = commands->writers[field];
  commands->writers[field] = writer;
  if (owner != ROY_NONE && owner != writer.module)
    return PRISM_FAIL(compiler, line, "%.*s belongs to module %.*s, which alone may change it",
                      SPAN_ARGS(name), SPAN_ARGS(compiler->syntax->module_names.items[owner]));
  if (last.branch == writer.branch)
    return PRISM_FAIL(compiler, line, "%.*s is changed twice in one update", SPAN_ARGS(name));
  if (last.branch && last.group == writer.group && last.module != writer.module)
    return PRISM_FAIL(compiler, line, "two modules change the global %.*s on the same action",
                      SPAN_ARGS(name));
  return true;
}

static bool compile_branch(Commands *commands, const PrismScope *scope, const Instance *instance,
                           const BranchSyntax *syntax, PrismBranch *branch) {
  PrismCompiler *const compiler = commands->compiler;
  const size_t count = syntax->assignments.end - syntax->assignments.first;
  PrismAssignment *const assignments =
      arena_allocate(&compiler->program->arena, count * sizeof *assignments);
  *branch = (PrismBranch){{.constant = 1}, assignments, count};
  if (syntax->weight && !prism_compile_memo(scope, syntax->weight, TYPE_REAL, &branch->weight))
    return false;
  for (size_t i = 0; i < count; i++) {
    const AssignmentSyntax *const written =
        &compiler->syntax->assignments.items[syntax->assignments.first + i];
    const uint32_t line = assignments[i].line = written->variable.line;
    size_t field = 0;
    if (!prism_find(compiler, &compiler->variable_names, "variable",
                    prism_renamed(scope->module, written->variable.text), line, &field) ||
        !claim_variable(commands, field, (Writer){instance->group, instance->module, branch}, line))
      return false;
    assignments[i].field = compiler->program->fields.items[field];
    const bool boolean = compiler->context->variables.items[assignments[i].field.slot].boolean;
    if (!prism_compile_memo(scope, written->value, boolean ? TYPE_BOOLEAN : TYPE_INTEGER,
                            &assignments[i].value))
      return false;
  }
  return true;
}

// Weights that are wrong are left to be reported when the command is enabled, if it ever is.
static void settle_constant_weights(PrismProgram *program, PrismCommand *command) {
  for (size_t i = 0; i < command->branch_count; i++)
    if (command->branches[i].weight.term)
      return;
  double *const weights = arena_allocate(&program->arena, command->branch_count * sizeof *weights);
  Error unused;
  if (prism_evaluate_weights(program, command, &(Valuation){0}, weights, &command->total, &unused))
    command->weights = weights;
}

static bool rules_out(const Term *guard, uint32_t slot, int64_t value) {
  for (size_t i = 0; guard->kind == TERM_AND && i < guard->count; i++)
    if (rules_out(&guard->operands[i], slot, value))
      return true;
  return guard->kind == TERM_WITHIN && guard->slot == slot &&
         (value >= guard->low && value <= guard->high) == guard->outside;
}

// Whether each branch sets some variable to a constant that the guard rules out.
static bool always_moves(const PrismCommand *command) {
  for (size_t i = 0; i < command->branch_count; i++) {
    bool moves = false;
    for (size_t j = 0; !moves && j < command->branches[i].assignment_count; j++) {
      const PrismAssignment *const assignment = &command->branches[i].assignments[j];
      moves = !assignment->value.term && rules_out(command->guard, assignment->field.slot,
                                                   (int64_t)assignment->value.constant);
    }
    if (!moves)
      return false;
  }
  return true;
}

static bool compile_command(Commands *commands, const Instance *instance) {
  PrismCompiler *const compiler = commands->compiler;
  PrismProgram *const program = compiler->program;
  const Stretch written = instance->syntax->branches;
  PrismScope scope;
  prism_scope_init(&scope, compiler, &compiler->syntax->modules.items[instance->module], false);
  PrismBranch *const branches =
      arena_allocate(&program->arena, (written.end - written.first) * sizeof *branches);
  PrismCommand command = {.group = instance->group,
                          .module = instance->module,
                          .line = instance->syntax->line,
                          .branch_count = (uint32_t)(written.end - written.first),
                          .first_branch = (uint32_t)program->branch_count,
                          .branches = branches,
                          .guard = term_compile_as(&scope.scope, instance->syntax->guard,
                                                   TYPE_BOOLEAN, compiler->error)};
  if (!command.guard)
    return false;
  for (size_t i = 0; i < command.branch_count; i++)
    if (!compile_branch(commands, &scope, instance,
                        &compiler->syntax->branches.items[written.first + i], &branches[i]))
      return false;
  if (command.guard->kind == TERM_CONSTANT && command.guard->number == 0)
    return true;
  settle_constant_weights(program, &command);
  command.alone = program->groups.items[command.group].module_count == 1;
  command.always_moves = always_moves(&command);
  if (program->groups.items[command.group].first_command == ROY_NONE)
    program->groups.items[command.group].first_command = (uint32_t)program->commands.count;
  program->branch_count += command.branch_count;
  PUSH(program->commands, command);
  return true;
}

static bool compile_all(Commands *commands) {
  if (!list_instances(commands) || !assign_players(commands))
    return false;
  Instance *const instances = commands->instances.items;
  for (size_t i = 0; i < commands->instances.count; i++)
    instances[i].group = group_of(commands, &instances[i]);
  if (commands->instances.count)
    qsort(instances, commands->instances.count, sizeof *instances, compare_instances);
  for (size_t i = 0; i < commands->instances.count; i++)
    if (!compile_command(commands, &instances[i]))
      return false;
  prism_build_sieves(commands->compiler->program);
  return true;
}

bool prism_compile_commands(PrismCompiler *compiler) {
  const size_t modules = compiler->syntax->modules.count;
  Commands commands = {.compiler = compiler,
                       .module_players = allocate(modules, sizeof(uint32_t)),
                       .writers = allocate(compiler->program->fields.count, sizeof(Writer))};
  for (size_t i = 0; i < modules; i++)
    commands.module_players[i] = ROY_NONE;
  RESERVE(commands.actions, 1);
  const bool compiled = compile_all(&commands);
  free(commands.instances.items);
  free(commands.actions.items);
  free(commands.module_players);
  free(commands.writers);
  return compiled;
}
