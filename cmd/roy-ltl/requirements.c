#include "roy-ltl/requirements.h"

#include "core/text.h"
#include "logic/parser.h"
#include "roy-ltl/first_row.h"

#include <unistd.h>

// A line of a formula file, or the formula on the command line.
typedef struct {
  const char *file;
  uint32_t line;
  Span name; // empty if it has none
  bool is_shorthand;
  Span text, comment;
} Entry;

// A colon after one of these belongs to the formula, or to its comment.
static size_t name_length(Span line, char separator) {
  for (size_t i = 0; i < line.length; i++) {
    if (line.text[i] == separator)
      return i;
    if (line.text[i] && strchr(separator == ':' ? "?\"[#" : "?\"[#( <>=!&|", line.text[i]))
      break;
  }
  return 0;
}

static void split_name(Span line, Entry *entry) {
  const char *const quote =
      line.text[0] == '`' ? memchr(line.text + 1, '`', line.length - 1) : NULL;
  const size_t quoted = quote ? (size_t)(quote - line.text) : 0;
  const Span rest = {line.text + quoted, line.length - quoted};
  size_t length = name_length(rest, ':');
  const bool starts_with_operator =
      rest.length > 1 && rest.text[1] == '\t' && span_is_among((Span){rest.text, 1}, "X F G Y O H");
  if (length == 0 && !starts_with_operator)
    length = name_length(rest, '\t');
  const Span name = span_trim((Span){line.text, quoted + length});
  entry->text = line;
  if (length == 0 || (quote ? name.length != quoted + 1 : !!memchr(name.text, '`', name.length)))
    return;
  entry->name = quote ? (Span){name.text + 1, name.length - 2} : name;
  entry->is_shorthand = span_starts_with((Span){rest.text + length, rest.length - length}, ":=");
  const size_t taken = length + 1 + entry->is_shorthand;
  entry->text = span_trim((Span){rest.text + taken, rest.length - taken});
}

static void add_comment(Buffer *comment, Span text) {
  while (text.length && (text.text[0] == '#' || text.text[0] == ' ' || text.text[0] == '\t'))
    text = (Span){text.text + 1, text.length - 1};
  if (comment->length && text.length)
    buffer_add_char(comment, ' ');
  buffer_add(comment, span_trim(text));
}

// Moves a comment at the end from the entry's text to `comment`.
static const Expr *parse_entry(Arena *arena, Entry *entry, Buffer *comment, Error *error) {
  const Span text = arena_keep(arena, entry->text);
  Lexer lexer = lexer_start(text, DIALECT_TRACE, entry->file, entry->line);
  const Expr *const expr = parse_to_end(arena, &lexer, error);
  if (!expr)
    return NULL;
  entry->text = (Span){text.text, (size_t)(lexer.taken_end - text.text)};
  add_comment(comment, (Span){lexer.taken_end, text.length - entry->text.length});
  entry->comment = arena_keep(arena, buffer_span(comment));
  return expr;
}

static bool fail_entry(const Entry *entry, Error *error) {
  if (entry->file)
    error_locate(error, entry->file, entry->line);
  return false;
}

// A pred's name must come through JSON unchanged.
static bool check_name(const Requirements *requirements, Span name, Error *error) {
  for (size_t at = 0, length; at < name.length; at += length) {
    length = utf8_length((Span){name.text + at, name.length - at});
    if (length == 0)
      return FAIL(error, "\"%.*s\" is not UTF-8; save the file as UTF-8", SPAN_ARGS(name));
  }
  return names_find(&requirements->names, name) == NAME_ABSENT ||
         FAIL(error, "\"%.*s\" is there twice", SPAN_ARGS(name));
}

static bool compile(Requirements *requirements, const Entry *entry, const Expr *expr,
                    Error *error) {
  const LtlSettings *const settings = requirements->settings;
  const Span name = entry->name.length ? entry->name : entry->text;
  if (!check_name(requirements, name, error))
    return fail_entry(entry, error);
  const size_t index = names_add(&requirements->names, name);
  PUSH(requirements->list,
       (Requirement){requirements->names.items[index], entry->text, entry->comment,
                     .features = {&requirements->needs, requirements->areas, .shown = true}});
  Requirement *const requirement = &requirements->list.items[index];
  const Scope scope = features_scope(&requirement->features, &requirements->arena);
  requirement->verdict =
      formula_compile(&scope, expr, (FormulaOptions){settings->signal, .explains = true}, error);
  if (!requirement->verdict || !first_row_check(&scope, expr, error))
    return false;
  requirements->timed |= formula_is_timed(requirement->verdict);
  if (settings->robustness)
    requirement->margin =
        formula_compile(&scope, expr, (FormulaOptions){settings->signal, .margins = true}, error);
  return !settings->robustness || requirement->margin;
}

static bool add_entry(Requirements *requirements, Entry *entry, Buffer *comment, bool judged,
                      Error *error) {
  Arena *const arena = &requirements->arena;
  const Expr *expr = parse_entry(arena, entry, comment, error);
  if (expr)
    expr = names_settle(arena, &requirements->definitions, expr, !entry->is_shorthand, error);
  if (!expr)
    return false;
  // What is wrong with a call, compiling says better.
  if (!entry->is_shorthand && expr->kind != EXPR_CALL && !expr_is_condition(expr)) {
    error_set(error, "\"%.*s\" is not a condition", SPAN_ARGS(entry->text));
    if (entry->name.length)
      error_append(error, "; to name a value, write %.*s := ...", SPAN_ARGS(entry->name));
    return fail_entry(entry, error);
  }
  const Definition definition = {expr, !entry->is_shorthand};
  if (entry->name.length && !definitions_add(&requirements->definitions, entry->name, definition)) {
    error_set(error, "the name \"%.*s\" is taken", SPAN_ARGS(entry->name));
    return fail_entry(entry, error);
  }
  return !judged || entry->is_shorthand || compile(requirements, entry, expr, error);
}

// The comment lines right above a formula are its own.
static bool read_file(Requirements *requirements, const char *path, bool judged, Error *error) {
  Buffer text = {0}, comment = {0};
  bool read = file_read(path, &text, error);
  for (size_t i = 0; i + 1 < text.length; i++)
    if (text.text[i] == '\r' && text.text[i + 1] != '\n')
      text.text[i] = '\n';
  uint32_t number = 1;
  for (Span rest = buffer_span(&text); read && rest.length; number++) {
    const Span line = span_trim(block_take_line(&rest));
    if (span_starts_with(line, "#")) {
      add_comment(&comment, line);
      continue;
    } else if (line.length) {
      Entry entry = {.file = path, .line = number};
      split_name(line, &entry);
      read = add_entry(requirements, &entry, &comment, judged, error);
    }
    comment.length = 0;
  }
  buffer_free(&text);
  buffer_free(&comment);
  return read;
}

static bool read_operand(Requirements *requirements, Error *error) {
  const Texts *const operands = &requirements->settings->operands;
  const char *const text = operands->count ? operands->items[0] : "";
  if (!span_trim(span_of(text)).length)
    return FAIL(error, "give a formula, or a file of formulas with -f");
  if (!strpbrk(text, "()<>=!") && strpbrk(text, "./") && access(text, F_OK) == 0)
    return FAIL(error, "\"%s\" is a file; the formula comes first, or a file of formulas after -f",
                text);
  Entry entry = {.line = 1};
  split_name(span_of(text), &entry);
  Buffer comment = {0};
  const bool added = add_entry(requirements, &entry, &comment, true, error);
  buffer_free(&comment);
  return added;
}

bool requirements_read(Requirements *requirements, const LtlSettings *settings, Error *error) {
  requirements->settings = settings;
  requirements->definitions.time_name = settings->trace.time;
  requirements->areas = areas_read(&settings->trace, error);
  if (!requirements->areas)
    return false;
  for (size_t i = 0; i < settings->definition_files.count; i++)
    if (!read_file(requirements, settings->definition_files.items[i], false, error))
      return false;
  for (size_t i = 0; i < settings->formula_files.count; i++)
    if (!read_file(requirements, settings->formula_files.items[i], true, error))
      return false;
  if (settings->formula_files.count == 0 && !read_operand(requirements, error))
    return false;
  if (settings->signal)
    requirements->deadlock_column =
        needs_column(&requirements->needs, span_of("deadlock"), COLUMN_ANY);
  return requirements->list.count ||
         FAIL(error, "there is no formula to judge; write one as NAME: FORMULA");
}

void requirements_free(Requirements *requirements) {
  for (size_t i = 0; i < requirements->list.count; i++)
    free(requirements->list.items[i].features.list.items);
  free(requirements->list.items);
  names_free(&requirements->names);
  free(requirements->needs.columns.items);
  areas_free(requirements->areas);
  definitions_free(&requirements->definitions);
  arena_free(&requirements->arena);
}
