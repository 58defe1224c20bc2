#include "model/prism/properties.h"

#include "model/prism/program.h"
#include "model/probe.h"

enum { MOST_NESTED_DEFINITIONS = 100 };

typedef struct {
  Model *model;
  Arena *arena;
  Lexer lexer;
  Definitions definitions; // a named query is a label among them
  const Expr **expanded[2];
  size_t depth;
} Reading;

// The first token of a later line that follows a whole expression.
static Lexer next_line_start(Lexer ahead) {
  for (int depth = 0; ahead.token.kind != TOKEN_END && !lexer_at(&ahead, ";");) {
    const Token token = lexer_take(&ahead);
    const bool closes = token_is(token, "]") || token_is(token, ")");
    depth += token_is(token, "[") || token_is(token, "(") ? 1 : -closes;
    if (depth <= 0 && ahead.token.line > token.line && (closes || token.kind != TOKEN_SYMBOL))
      break;
  }
  return ahead;
}

// Without a semicolon, the R or S that starts the next query would be taken for an operator.
static const Expr *parse_one(Reading *reading, Error *error) {
  Lexer *const lexer = &reading->lexer;
  const Lexer next = next_line_start(*lexer);
  if (lexer_at(&next, "R") || lexer_at(&next, "S"))
    lexer->end = next.token.text.text;
  const Expr *const expr = parse_expression(reading->arena, lexer, error);
  lexer->end = next.end;
  if (expr && lexer->taken_end == next.taken_end)
    *lexer = next;
  return expr;
}

static bool parse_query(Reading *reading, Queries *queries, Error *error) {
  Lexer *const lexer = &reading->lexer;
  const Token first = lexer->token;
  Query query = {0};
  if ((first.kind == TOKEN_QUOTED || first.kind == TOKEN_NAME) &&
      token_is(lexer_peek(lexer), ":")) {
    query.name = token_content(lexer_take(lexer));
    lexer_take(lexer);
  }
  const char *const start = lexer->token.text.text;
  query.expr = parse_one(reading, error);
  if (!query.expr)
    return false;
  query.text = (Span){start, (size_t)(lexer->taken_end - start)};
  PUSH(*queries, query);
  const PrismDefinition label = {PRISM_LABEL, query.name, first.line, .body = query.expr};
  // A query may share the name of the model's label that it asks about.
  const PrismProgram *const program = reading->model->self;
  const bool is_new = !span_is(query.name, "deadlock") &&
                      names_find(&program->names[true], query.name) == NAME_ABSENT &&
                      !prism_definition(&reading->definitions, query.name, true);
  return !query.name.length || !is_new ||
         prism_define(&reading->definitions, label, lexer->file, error);
}

static bool parse_file(Reading *reading, Queries *queries, Error *error) {
  Lexer *const lexer = &reading->lexer;
  while (lexer->token.kind != TOKEN_END) {
    if (lexer_accept(lexer, ";"))
      continue;
    if (prism_at_definition(lexer)
            ? !prism_parse_definition(&reading->definitions, reading->arena, lexer, error)
            : !parse_query(reading, queries, error))
      return false;
  }
  return true;
}

static bool check_names(const Reading *reading, Error *error) {
  const PrismProgram *const program = reading->model->self;
  for (int label = 0; label < 2; label++)
    for (size_t i = 0; i < reading->definitions.items[label].count; i++) {
      const PrismDefinition *const own = &reading->definitions.items[label].items[i];
      if (names_find(&program->names[label], own->name) != NAME_ABSENT ||
          (!label && context_find(program->context, own->name)))
        return FAIL_AT(error, reading->lexer.file, own->line,
                       "\"%.*s\" is already declared in the model", SPAN_ARGS(own->name));
    }
  return true;
}

static const Expr *evaluate_constant(Reading *reading, const Expr *body, Type type, Error *error) {
  static const ExprKind literals[] = {
      [TYPE_BOOLEAN] = EXPR_BOOLEAN, [TYPE_INTEGER] = EXPR_INTEGER, [TYPE_REAL] = EXPR_REAL};
  Scope scope = model_scope(reading->model, reading->arena);
  scope.lenient = false;
  Expr literal = {literals[type], .source = body->source, .file = body->file, .line = body->line};
  return term_compile_constant(&scope, body, type, &literal.number, error)
             ? expr_make(reading->arena, &literal, error)
             : NULL;
}

static const Expr *expand(void *context, const Expr *expr, Error *error) {
  Reading *const reading = context;
  const PrismDefinition *const definition =
      expr->kind == EXPR_NAME ? prism_definition(&reading->definitions, expr->name, expr->quoted)
                              : NULL;
  if (!definition)
    return expr;
  const Expr **const known =
      &reading->expanded[expr->quoted][definition - reading->definitions.items[expr->quoted].items];
  if (*known)
    return *known;
  if (!definition->body || reading->depth == MOST_NESTED_DEFINITIONS) {
    if (definition->body)
      error_set(error, "\"%.*s\" is defined in terms of itself, or through more than %d others",
                SPAN_ARGS(expr->name), MOST_NESTED_DEFINITIONS);
    else
      error_set(error, "a constant has no value; give -c %.*s=VALUE", SPAN_ARGS(expr->name));
    error_locate(error, reading->lexer.file, definition->line);
    return NULL;
  }
  reading->depth++;
  *known = expr_rewrite(reading->arena, definition->body, expand, reading, error);
  reading->depth--;
  if (*known && definition->kind == PRISM_CONSTANT)
    *known = evaluate_constant(reading, *known, definition->type, error);
  return *known;
}

RoyStatus prism_read_properties(Model *model, const ModelFile *file, Arena *arena, Queries *queries,
                                Error *error) {
  Reading reading = {model, arena, lexer_start(file->text, DIALECT_QUERY, file->path, 1)};
  const size_t first = queries->count;
  bool read = parse_file(&reading, queries, error) && check_names(&reading, error) &&
              prism_apply_settings(&reading.definitions, model->context, arena, file->path, error);
  for (size_t i = 0; i < LENGTH(reading.expanded); i++)
    reading.expanded[i] = allocate(reading.definitions.items[i].count, sizeof(const Expr *));
  for (size_t i = first; read && i < queries->count; i++) {
    queries->items[i].expr = expr_rewrite(arena, queries->items[i].expr, expand, &reading, error);
    read = queries->items[i].expr != NULL;
  }
  for (size_t i = 0; i < LENGTH(reading.expanded); i++)
    free(reading.expanded[i]);
  prism_definitions_free(&reading.definitions);
  return read ? ROY_OK : ROY_FAULT;
}
