#include "roy-check/queries.h"

#include "core/lines.h"
#include "logic/parser.h"

// A name runs up to a colon, and may hold what an identifier cannot, as in `Kanban-05: ...`.
static Span take_name(Span *line) {
  const char *const colon = memchr(line->text, ':', line->length);
  Span name = span_trim((Span){line->text, colon ? (size_t)(colon - line->text) : 0});
  const bool quoted = name.length > 2 && name.text[0] == '"' && span_ends_with(name, "\"");
  name = quoted ? (Span){name.text + 1, name.length - 2} : name;
  for (size_t i = 0; i < name.length; i++)
    if (strchr(quoted ? "\"" : "\"`?#/([", name.text[i]))
      return span_of("");
  if (name.length)
    *line = (Span){colon + 1, (size_t)(line->text + line->length - colon - 1)};
  return name;
}

static bool add_line(Queries *queries, Span line, const char *path, uint32_t number, Arena *arena,
                     Error *error) {
  const Span name = take_name(&line);
  Lexer lexer = lexer_start(line, DIALECT_QUERY, path, number);
  const char *const start = lexer.token.text.text;
  const Expr *const expr = parse_expression(arena, &lexer, error);
  if (!expr)
    return false;
  PUSH(*queries, (Query){name, {start, (size_t)(lexer.taken_end - start)}, expr});
  lexer_accept(&lexer, ";");
  if (lexer.token.kind == TOKEN_END)
    return true;
  lexer_unexpected(&lexer, "the end of the query", error);
  return false;
}

bool queries_add_text(Queries *queries, const char *text, Arena *arena, Error *error) {
  if (add_line(queries, span_of(text), NULL, 1, arena, error))
    return true;
  error_prefix(error, "query '%.200s': ", text);
  return false;
}

static bool add_lines(Queries *queries, const ModelFile *file, Arena *arena, Error *error) {
  uint32_t number = 1;
  for (Span rest = file->text; rest.length; number++) {
    // A carriage return alone ends a line too, lest a comment swallow the queries after it.
    for (Span lines = block_take_line(&rest); lines.length; number += lines.length > 0) {
      const Span line = span_cut(&lines, '\r');
      if (lexer_start(line, DIALECT_QUERY, NULL, 1).token.kind != TOKEN_END &&
          !add_line(queries, line, file->path, number, arena, error))
        return false;
    }
  }
  return true;
}

bool queries_add_file(Queries *queries, Model *model, const ModelFile *file, Arena *arena,
                      Error *error) {
  const size_t before = queries->count;
  const RoyStatus status =
      model->read_queries ? model->read_queries(model, file, arena, queries, error) : ROY_BLOCKED;
  if (status == ROY_FAULT || (status == ROY_BLOCKED && !add_lines(queries, file, arena, error)))
    return false;
  return queries->count > before || FAIL(error, "%s: there is no query in it", file->path);
}

void queries_free(Queries *queries) {
  for (size_t i = 0; i < queries->count; i++)
    answer_free(&queries->items[i].answer);
  free(queries->items);
}
