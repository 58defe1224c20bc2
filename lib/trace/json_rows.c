#include "trace/json_rows.h"

// A nested value is the column "pos.x".
static void list_keys(const Json *object, Buffer *prefix, Names *keys) {
  const size_t length = prefix->length;
  JSON_EACH(member, object) {
    prefix->length = length;
    buffer_add(prefix, member->key);
    if (member->type == JSON_OBJECT) {
      buffer_add_char(prefix, '.');
      list_keys(member, prefix, keys);
    } else
      names_add(keys, buffer_span(prefix));
  }
}

void json_make_plan(Plan *plan, const TraceQuery *query, const Json *first, bool split) {
  Names keys = {0};
  Buffer prefix = {0};
  if (json_is(first, JSON_OBJECT))
    list_keys(first, &prefix, &keys);
  Error never;
  plan_make(plan, query, &(Spans){keys.items, keys.count, keys.count}, true, split, &never);
  buffer_free(&prefix);
  names_free(&keys);
}

static void prepare(JsonRows *rows, const Plan *plan) {
  if (rows->cells)
    return;
  rows->cells = allocate(plan->keys.count + 1, sizeof *rows->cells);
  rows->wanted = allocate(plan->keys.count + 1, sizeof(const Json *));
}

void json_rows_add(JsonRows *rows, const Json *row, uint64_t line, Chunk *chunk) {
  const Plan *const plan = chunk->plan;
  if (row->type != JSON_OBJECT) {
    Error fault;
    error_set(&fault, "a row must be an object, not %s", json_type_name(row));
    chunk_add_fault(chunk, NULL, line, &fault);
    return;
  }
  prepare(rows, plan);
  for (size_t i = 0; i < plan->keys.count; i++) {
    const Json *const value = rows->wanted[i] =
        plan->keys.items[i].length ? json_at(row, plan->keys.items[i].text) : json_get(row, "");
    if (!value)
      rows->cells[i] = CELL_ABSENT;
    else
      rows->cells[i] = value->type == JSON_NULL ? (Span){0} : chunk_keep(chunk, value->text);
  }
  chunk_add_row(chunk, rows->cells, line);
}

// A torn line that starts with its trace's name still says where it belongs.
static bool find_name(const Plan *plan, Span line, Span *name) {
  if (span_trim(span_cut(&line, '"')).length != 1 ||
      !span_equal(span_cut(&line, '"'), plan->split.name) ||
      !span_is(span_trim(span_cut(&line, '"')), ":") || !memchr(line.text, '"', line.length))
    return false;
  *name = span_cut(&line, '"');
  return !memchr(name->text, '\\', name->length);
}

static void take_line(JsonRows *rows, Span *block, Chunk *chunk) {
  const Span line = block_take_line(block);
  if (!span_trim(line).length)
    return;
  Error fault;
  const Json *const row = json_parse(rows->parser, line, &fault);
  if (!row) {
    Span name = {0};
    const bool is_named =
        chunk->plan->split.source != NO_SOURCE && find_name(chunk->plan, line, &name);
    chunk_add_fault(chunk, is_named ? &name : NULL, chunk->line_count, &fault);
    return;
  }
  json_rows_add(rows, row, chunk->line_count, chunk);
  if (row->type != JSON_OBJECT)
    return;
  rows->latest = rows->learnt++ % JSON_SHAPES;
  json_shape_learn(&rows->shapes[rows->latest],
                   (Span){line.text, (size_t)(block->text - line.text)}, row, rows->wanted,
                   chunk->plan->keys.count);
}

static size_t match_line(JsonRows *rows, Span block) {
  for (size_t i = 0; i < JSON_SHAPES; i++) {
    const size_t shape = (rows->latest + i) % JSON_SHAPES;
    const size_t length = json_shape_match(&rows->shapes[shape], block, rows->cells);
    if (length) {
      rows->latest = shape;
      return length;
    }
  }
  return 0;
}

void json_rows_parse(JsonRows *rows, Span block, Chunk *chunk) {
  prepare(rows, chunk->plan);
  if (!rows->parser)
    rows->parser = json_parser_new();
  while (block.length) {
    chunk->line_count++;
    const size_t length = match_line(rows, block);
    if (!length) {
      take_line(rows, &block, chunk);
      continue;
    }
    chunk_add_row(chunk, rows->cells, chunk->line_count);
    block = (Span){block.text + length, block.length - length};
  }
}

void json_rows_free(JsonRows *rows) {
  json_parser_free(rows->parser);
  for (size_t i = 0; i < JSON_SHAPES; i++)
    json_shape_free(&rows->shapes[i]);
  free((void *)rows->wanted);
  free(rows->cells);
}
