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
    chunk_add_fault(chunk, (Span){0}, false, line, &fault);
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

// What follows the next `"key":`, or NULL text.
static Span after_key(Span text, Span key) {
  while (text.length) {
    if (!span_equal(span_cut(&text, '"'), key))
      continue;
    const Span rest = span_trim(text);
    if (span_starts_with(rest, ":"))
      return span_trim((Span){rest.text + 1, rest.length - 1});
  }
  return (Span){0};
}

// A damaged line may still name its trace. With two names, it is a torn line and the next one.
static Span find_name(const Plan *plan, Span line) {
  Span rest = after_key(line, plan->split.name);
  if (plan->split.source == NO_SOURCE || !rest.length || after_key(rest, plan->split.name).text)
    return (Span){0};
  const bool is_string = rest.text[0] == '"';
  if (is_string)
    span_cut(&rest, '"');
  const size_t before = rest.length;
  const Span name = span_cut(&rest, is_string ? '"' : ',');
  const bool is_whole =
      name.length < before && !memchr(name.text, is_string ? '\\' : '"', name.length);
  return is_whole ? name : (Span){0};
}

static void take_line(JsonRows *rows, Span *block, bool learns, Chunk *chunk) {
  const Span line = block_take_line(block);
  if (!span_trim(line).length)
    return;
  Error fault;
  const Json *const row = json_parse(rows->parser, line, &fault);
  if (!row) {

    chunk_add_fault(chunk, find_name(chunk->plan, line), true, chunk->line_count, &fault);
    return;
  }
  json_rows_add(rows, row, chunk->line_count, chunk);
  if (!learns || row->type != JSON_OBJECT)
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
  for (size_t misses = 0; block.length;) {
    // Where lines seldom share a shape, looking for one only costs time.
    const bool has_shapes = 3 * misses < 2 * ++chunk->line_count + 8 * JSON_SHAPES;
    const size_t length = has_shapes ? match_line(rows, block) : 0;
    if (!length) {
      misses++;
      take_line(rows, &block, has_shapes, chunk);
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
