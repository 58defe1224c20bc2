#include "model/prism/definitions.h"

#include "core/number.h"

bool prism_take_name(Lexer *lexer, const char *wanted, Token *name, Error *error) {
  *name = lexer->token;
  if (lexer_at(lexer, "true") || lexer_at(lexer, "false")) {
    lexer_unexpected(lexer, wanted, error);
    return false;
  }
  return lexer_expect_kind(lexer, TOKEN_NAME, wanted, &name->text, error);
}

bool prism_at_definition(const Lexer *lexer) {
  const bool keyword = lexer_at(lexer, "const") || lexer_at(lexer, "formula") ||
                       lexer_at(lexer, "label") || lexer_at(lexer, "rate") ||
                       lexer_at(lexer, "prob");
  if (!keyword)
    return false;
  const TokenKind next = lexer_peek(lexer).kind;
  return next == TOKEN_NAME || next == TOKEN_QUOTED;
}

// `rate` and `prob` are older spellings of `const double`.
static Type take_type(Lexer *lexer) {
  lexer_accept(lexer, "const");
  if (lexer_peek(lexer).kind != TOKEN_NAME)
    return TYPE_INTEGER;
  if (lexer_accept(lexer, "double") || lexer_accept(lexer, "rate") || lexer_accept(lexer, "prob"))
    return TYPE_REAL;
  if (lexer_accept(lexer, "bool"))
    return TYPE_BOOLEAN;
  lexer_accept(lexer, "int");
  return TYPE_INTEGER;
}

static bool take_head(Lexer *lexer, PrismDefinition *definition, Error *error) {
  if (lexer_accept(lexer, "label")) {
    definition->kind = PRISM_LABEL;
    return lexer_expect_kind(lexer, TOKEN_QUOTED, "a label's name in double quotes",
                             &definition->name, error);
  }
  definition->kind = lexer_accept(lexer, "formula") ? PRISM_FORMULA : PRISM_CONSTANT;
  if (definition->kind == PRISM_CONSTANT)
    definition->type = take_type(lexer);
  Token name;
  if (!prism_take_name(lexer, "a name", &name, error))
    return false;
  definition->name = name.text;
  return true;
}

bool prism_parse_definition(Definitions *definitions, Arena *arena, Lexer *lexer, Error *error) {
  PrismDefinition definition = {.line = lexer->token.line};
  if (!take_head(lexer, &definition, error))
    return false;
  if (definition.kind != PRISM_CONSTANT || !lexer_at(lexer, ";")) {
    definition.body =
        lexer_expect(lexer, "=", error) ? parse_expression(arena, lexer, error) : NULL;
    if (!definition.body)
      return false;
  }
  return lexer_expect(lexer, ";", error) &&
         prism_define(definitions, definition, lexer->file, error);
}

bool prism_define(Definitions *definitions, PrismDefinition definition, const char *file,
                  Error *error) {
  const bool label = definition.kind == PRISM_LABEL;
  if (label && (span_is(definition.name, "init") || span_is(definition.name, "deadlock")))
    return FAIL_AT(error, file, definition.line, "the label \"%.*s\" is built in",
                   SPAN_ARGS(definition.name));
  const size_t number = names_add(&definitions->names[label], definition.name);
  if (number < definitions->items[label].count)
    return FAIL_AT(error, file, definition.line, "\"%.*s\" is already declared on line %u",
                   SPAN_ARGS(definition.name), definitions->items[label].items[number].line);
  PUSH(definitions->items[label], definition);
  return true;
}

PrismDefinition *prism_definition(const Definitions *definitions, Span name, bool label) {
  const size_t number = names_find(&definitions->names[label], name);
  return number == NAME_ABSENT ? NULL : &definitions->items[label].items[number];
}

static bool parse_setting(Span text, Type type, Expr *literal) {
  int64_t integer = 0;
  if (type == TYPE_REAL) {
    literal->kind = EXPR_REAL;
    return number_parse(text, &literal->number) && literal->number == literal->number;
  }
  if (type == TYPE_INTEGER) {
    const bool fits = integer_parse(text, &integer) && integer >= INT32_MIN && integer <= INT32_MAX;
    literal->kind = EXPR_INTEGER;
    literal->number = (double)integer;
    return fits;
  }
  literal->kind = EXPR_BOOLEAN;
  literal->number = span_is_caseless(text, "true");
  return literal->number == 1 || span_is_caseless(text, "false");
}

bool prism_apply_settings(Definitions *definitions, Context *context, Arena *arena,
                          const char *file, Error *error) {
  static const char *const wanted[] = {[TYPE_BOOLEAN] = "true or false",
                                       [TYPE_INTEGER] = "an integer of 32 bits",
                                       [TYPE_REAL] = "a number"};
  for (size_t i = 0; i < definitions->items[false].count; i++) {
    PrismDefinition *const constant = &definitions->items[false].items[i];
    const Setting *const setting =
        constant->kind == PRISM_CONSTANT ? context_setting(context, constant->name) : NULL;
    if (!setting)
      continue;
    Expr literal = {
        .source = arena_keep(arena, setting->text), .file = file, .line = constant->line};
    if (!parse_setting(setting->text, constant->type, &literal))
      return FAIL_AT(error, file, constant->line, "the constant %.*s must be %s, not %.*s",
                     SPAN_ARGS(constant->name), wanted[constant->type], SPAN_ARGS(setting->text));
    constant->body = expr_make(arena, &literal, error);
  }
  return true;
}

void prism_definitions_free(Definitions *definitions) {
  for (size_t i = 0; i < LENGTH(definitions->names); i++) {
    names_free(&definitions->names[i]);
    free(definitions->items[i].items);
  }
}
