#include "model/prism/syntax.h"

typedef struct {
  PrismSyntax *syntax;
  Arena *arena;
  Lexer lexer;
  bool typed;
  Error *error;
} Parser;

static const struct {
  const char *word;
  PrismType type;
} model_types[] = {{"dtmc", PRISM_DTMC}, {"probabilistic", PRISM_DTMC},
                   {"ctmc", PRISM_CTMC}, {"stochastic", PRISM_CTMC},
                   {"mdp", PRISM_MDP},   {"nondeterministic", PRISM_MDP},
                   {"smg", PRISM_SMG}};

static const struct {
  const char *word, *meaning;
} unsupported[] = {
    {"pta", "probabilistic timed automata"},
    {"popta", "partially observable timed automata"},
    {"pomdp", "partially observable decision processes"},
    {"observables", "partially observable decision processes"},
    {"observable", "partially observable decision processes"},
    {"ma", "Markov automata"},
    {"ctmdp", "decision processes in continuous time"},
    {"csg", "concurrent games"},
    {"tptg", "timed games"},
    {"lts", "labelled transition systems"},
    {"idtmc", "interval models"},
    {"imdp", "interval models"},
    {"ipomdp", "interval models"},
    {"system", "system ... endsystem blocks"},
    {"invariant", "invariants of timed automata"},
    {"clock", "clocks"},
    {"array", "arrays"},
};

static bool expect(Parser *parser, const char *spelling) {
  return lexer_expect(&parser->lexer, spelling, parser->error);
}

static bool expression(Parser *parser, const Expr **expr) {
  *expr = parse_expression(parser->arena, &parser->lexer, parser->error);
  return *expr != NULL;
}

static bool name(Parser *parser, const char *wanted, Token *token) {
  return prism_take_name(&parser->lexer, wanted, token, parser->error);
}

static const char *unsupported_meaning(const Lexer *lexer) {
  for (size_t i = 0; i < LENGTH(unsupported); i++)
    if (lexer_at(lexer, unsupported[i].word))
      return unsupported[i].meaning;
  return NULL;
}

static bool refuse(Parser *parser, const char *wanted) {
  const char *const meaning = unsupported_meaning(&parser->lexer);
  if (meaning)
    return LEXER_FAIL(&parser->lexer, parser->error, "%.*s: %s are not supported",
                      SPAN_ARGS(parser->lexer.token.text), meaning);
  lexer_unexpected(&parser->lexer, wanted, parser->error);
  return false;
}

static bool parse_variable(Parser *parser, VariableSyntax *variable) {
  Lexer *const lexer = &parser->lexer;
  *variable = (VariableSyntax){.type = TYPE_INTEGER};
  if (!name(parser, "a variable's name", &variable->name) || !expect(parser, ":"))
    return false;
  if (lexer_accept(lexer, "[")) {
    if (!expression(parser, &variable->low) || !expect(parser, "..") ||
        !expression(parser, &variable->high) || !expect(parser, "]"))
      return false;
  } else if (lexer_accept(lexer, "bool")) {
    variable->type = TYPE_BOOLEAN;
  } else if (!lexer_accept(lexer, "int")) {
    return refuse(parser, "a range such as [0..5], bool or int");
  }
  return (!lexer_accept(lexer, "init") || expression(parser, &variable->initial)) &&
         expect(parser, ";");
}

// After the opening bracket.
static bool parse_action(Parser *parser, Span *action) {
  *action = parser->lexer.token.kind == TOKEN_NAME ? lexer_take(&parser->lexer).text : span_of("");
  return expect(parser, "]");
}

static bool at_update(const Lexer *lexer) {
  Lexer ahead = *lexer;
  if (lexer_accept(&ahead, "true"))
    return lexer_at(&ahead, ";") || lexer_at(&ahead, "+");
  return lexer_accept(&ahead, "(") && lexer_take(&ahead).kind == TOKEN_NAME &&
         lexer_at(&ahead, "'");
}

static bool parse_update(Parser *parser) {
  if (lexer_accept(&parser->lexer, "true"))
    return true;
  do {
    AssignmentSyntax assignment;
    if (!expect(parser, "(") || !name(parser, "a variable's name", &assignment.variable) ||
        !expect(parser, "'") || !expect(parser, "=") || !expression(parser, &assignment.value) ||
        !expect(parser, ")"))
      return false;
    PUSH(parser->syntax->assignments, assignment);
  } while (lexer_accept(&parser->lexer, "&"));
  return true;
}

static bool parse_branch(Parser *parser) {
  PrismSyntax *const syntax = parser->syntax;
  BranchSyntax branch = {.assignments.first = syntax->assignments.count};
  if (lexer_at(&parser->lexer, "["))
    return LEXER_FAIL(&parser->lexer, parser->error,
                      "intervals of probabilities are not supported");
  if (!at_update(&parser->lexer) && !(expression(parser, &branch.weight) && expect(parser, ":")))
    return false;
  if (!parse_update(parser))
    return false;
  branch.assignments.end = syntax->assignments.count;
  PUSH(syntax->branches, branch);
  return true;
}

static bool parse_command(Parser *parser) {
  PrismSyntax *const syntax = parser->syntax;
  CommandSyntax command = {.line = lexer_take(&parser->lexer).line,
                           .branches.first = syntax->branches.count};
  if (!parse_action(parser, &command.action) || !expression(parser, &command.guard) ||
      !expect(parser, "->"))
    return false;
  do {
    if (!parse_branch(parser))
      return false;
  } while (lexer_accept(&parser->lexer, "+"));
  command.branches.end = syntax->branches.count;
  PUSH(syntax->commands, command);
  return expect(parser, ";");
}

static bool parse_renaming(Parser *parser, ModuleSyntax *module) {
  if (!name(parser, "a module's name", &module->base) || !expect(parser, "["))
    return false;
  do {
    Token from, to;
    if (!name(parser, "a name", &from) || !expect(parser, "=") || !name(parser, "a name", &to))
      return false;
    if (names_add(&module->renamed, from.text) < module->new_names.count)
      return FAIL_AT(parser->error, parser->lexer.file, from.line, "\"%.*s\" is renamed twice",
                     SPAN_ARGS(from.text));
    PUSH(module->new_names, to.text);
  } while (lexer_accept(&parser->lexer, ","));
  return expect(parser, "]") && expect(parser, "endmodule");
}

static bool parse_module_item(Parser *parser) {
  if (lexer_at(&parser->lexer, "["))
    return parse_command(parser);
  if (!token_is(lexer_peek(&parser->lexer), ":"))
    return refuse(parser, "a variable, a command or endmodule");
  VariableSyntax variable;
  if (!parse_variable(parser, &variable))
    return false;
  PUSH(parser->syntax->variables, variable);
  return true;
}

static bool take_new_name(Parser *parser, Names *known, const char *wanted, Token *token) {
  const size_t count = known->count;
  return name(parser, wanted, token) &&
         (names_add(known, token->text) == count ||
          FAIL_AT(parser->error, parser->lexer.file, token->line, "\"%.*s\" is already declared",
                  SPAN_ARGS(token->text)));
}

static bool parse_module(Parser *parser) {
  PrismSyntax *const syntax = parser->syntax;
  PUSH(syntax->modules, (ModuleSyntax){.variables.first = syntax->variables.count,
                                       .commands.first = syntax->commands.count});
  ModuleSyntax *const module = &syntax->modules.items[syntax->modules.count - 1];
  if (!take_new_name(parser, &syntax->module_names, "a module's name", &module->name))
    return false;
  if (lexer_accept(&parser->lexer, "="))
    return parse_renaming(parser, module);
  while (!lexer_accept(&parser->lexer, "endmodule"))
    if (!parse_module_item(parser))
      return false;
  module->variables.end = syntax->variables.count;
  module->commands.end = syntax->commands.count;
  return true;
}

static bool parse_rewards(Parser *parser) {
  PrismSyntax *const syntax = parser->syntax;
  Lexer *const lexer = &parser->lexer;
  RewardsSyntax rewards = {.name.line = lexer->token.line,
                           .items.first = syntax->reward_items.count};
  if (lexer->token.kind == TOKEN_QUOTED)
    rewards.name.text = token_content(lexer_take(lexer));
  while (!lexer_accept(lexer, "endrewards")) {
    RewardItemSyntax item = {.on_action = lexer_accept(lexer, "[")};
    if (lexer->token.kind == TOKEN_END)
      return refuse(parser, "endrewards");
    if ((item.on_action && !parse_action(parser, &item.action)) ||
        !expression(parser, &item.guard) || !expect(parser, ":") ||
        !expression(parser, &item.value) || !expect(parser, ";"))
      return false;
    PUSH(syntax->reward_items, item);
  }
  rewards.items.end = syntax->reward_items.count;
  PUSH(syntax->rewards, rewards);
  return true;
}

static bool parse_player(Parser *parser) {
  PossessionSyntax possession = {.player = parser->syntax->players.count};
  if (!take_new_name(parser, &parser->syntax->players, "a player's name", &possession.name))
    return false;
  if (lexer_accept(&parser->lexer, "endplayer"))
    return true;
  do {
    possession.is_action = lexer_accept(&parser->lexer, "[");
    if (!name(parser, "a module, or an action in brackets", &possession.name) ||
        (possession.is_action && !expect(parser, "]")))
      return false;
    PUSH(parser->syntax->possessions, possession);
  } while (lexer_accept(&parser->lexer, ","));
  return expect(parser, "endplayer");
}

static bool parse_global(Parser *parser) {
  VariableSyntax variable;
  if (!parse_variable(parser, &variable))
    return false;
  PUSH(parser->syntax->globals, variable);
  return true;
}

static bool parse_initial(Parser *parser) {
  if (parser->syntax->initial)
    return LEXER_FAIL(&parser->lexer, parser->error, "a second init ... endinit");
  return expression(parser, &parser->syntax->initial) && expect(parser, "endinit");
}

static const struct {
  const char *word;
  bool (*parse)(Parser *parser);
} blocks[] = {{"module", parse_module},
              {"rewards", parse_rewards},
              {"player", parse_player},
              {"global", parse_global},
              {"init", parse_initial}};

static bool parse_item(Parser *parser) {
  Lexer *const lexer = &parser->lexer;
  if (prism_at_definition(lexer))
    return prism_parse_definition(&parser->syntax->definitions, parser->arena, lexer,
                                  parser->error);
  for (size_t i = 0; i < LENGTH(blocks); i++)
    if (lexer_accept(lexer, blocks[i].word))
      return blocks[i].parse(parser);
  for (size_t i = 0; i < LENGTH(model_types); i++) {
    if (!lexer_at(lexer, model_types[i].word))
      continue;
    if (parser->typed)
      return LEXER_FAIL(lexer, parser->error, "the model has a type already");
    parser->typed = true;
    parser->syntax->type = model_types[i].type;
    lexer_take(lexer);
    return true;
  }
  return refuse(parser, parser->typed ? "const, formula, label, global, module, rewards or init"
                                      : "dtmc, ctmc, mdp, smg or a declaration");
}

static bool link_copy(PrismSyntax *syntax, ModuleSyntax *copy, Error *error) {
  const size_t number = names_find(&syntax->module_names, copy->base.text);
  if (number == NAME_ABSENT) {
    error_set(error, "there is no module \"%.*s\"", SPAN_ARGS(copy->base.text));
    names_suggest(&syntax->module_names, copy->base.text, error);
    error_locate(error, syntax->file, copy->base.line);
    return false;
  }
  const ModuleSyntax *const base = &syntax->modules.items[number];
  if (base->base.text.length)
    return FAIL_AT(error, syntax->file, copy->base.line,
                   "\"%.*s\" is a renamed module itself; rename the original",
                   SPAN_ARGS(copy->base.text));
  copy->variables = base->variables;
  copy->commands = base->commands;
  return true;
}

bool prism_parse(PrismSyntax *syntax, Arena *arena, Span text, const char *file, Error *error) {
  Parser parser = {syntax, arena, lexer_start(text, DIALECT_PRISM, file, 1), false, error};
  syntax->file = file;
  while (parser.lexer.token.kind != TOKEN_END)
    if (!parse_item(&parser))
      return false;
  if (syntax->modules.count == 0)
    return LEXER_FAIL(&parser.lexer, error, "the model has no module");
  for (size_t i = 0; i < syntax->modules.count; i++) {
    ModuleSyntax *const module = &syntax->modules.items[i];
    if (module->base.text.length && !link_copy(syntax, module, error))
      return false;
  }
  if (!parser.typed && syntax->players.count)
    syntax->type = PRISM_SMG;
  return true;
}

void prism_syntax_free(PrismSyntax *syntax) {
  for (size_t i = 0; i < syntax->modules.count; i++) {
    names_free(&syntax->modules.items[i].renamed);
    free(syntax->modules.items[i].new_names.items);
  }
  prism_definitions_free(&syntax->definitions);
  names_free(&syntax->module_names);
  names_free(&syntax->players);
  free(syntax->globals.items);
  free(syntax->variables.items);
  free(syntax->assignments.items);
  free(syntax->branches.items);
  free(syntax->commands.items);
  free(syntax->modules.items);
  free(syntax->reward_items.items);
  free(syntax->rewards.items);
  free(syntax->possessions.items);
}

bool prism_recognises(Span text) {
  const Lexer lexer = lexer_start(text, DIALECT_PRISM, NULL, 1);
  for (size_t i = 0; i < LENGTH(model_types); i++)
    if (lexer_at(&lexer, model_types[i].word))
      return true;
  const bool starts_declaration =
      lexer_at(&lexer, "module") || lexer_at(&lexer, "global") || unsupported_meaning(&lexer);
  return prism_at_definition(&lexer) ||
         (starts_declaration && lexer_peek(&lexer).kind == TOKEN_NAME);
}

Span prism_renamed(const ModuleSyntax *module, Span name) {
  const size_t number = module ? names_find(&module->renamed, name) : NAME_ABSENT;
  return number == NAME_ABSENT ? name : module->new_names.items[number];
}
