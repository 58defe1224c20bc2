#include "shapes.h"

// Learning takes time in proportion to a line's values times the wanted ones.
enum { MAX_SHAPE_BYTES = 1 << 16, MAX_SHAPE_VALUES = 2000, MISSES_FOR_A_TRY = 64 };

static JsonType type_of(Span cell) {
  if (!cell.text)
    return JSON_NULL;
  if (cell.text[-1] == '"')
    return JSON_STRING;
  if (cell.text[0] == 't')
    return JSON_TRUE;
  return cell.text[0] == 'f' ? JSON_FALSE : JSON_NUMBER;
}

static void take_cells(Shape *shape) {
  for (size_t i = 0; i < shape->wanted.count; i++) {
    Json *const value = shape->values.items + (shape->wanted.items[i] - shape->values.items);
    const Span cell = shape->cells.items[i];
    value->type = type_of(cell);
    value->text = cell.text ? cell : span_of("null");
  }
}

const Parsed *shapes_match(Shapes *shapes, Span *block, Span *line) {
  for (size_t i = 0; i < SHAPE_COUNT; i++) {
    const size_t index = (shapes->last_matched + i) % SHAPE_COUNT;
    Shape *const shape = &shapes->known[index];
    const size_t length = json_shape_match(&shape->shape, *block, shape->cells.items);
    if (length == 0)
      continue;
    take_cells(shape);
    *line = (Span){block->text, length};
    *block = (Span){block->text + length, block->length - length};
    shapes->last_matched = index;
    shapes->matches++;
    return &shape->parsed;
  }
  return NULL;
}

// Replaces the list by its scalars and those inside its containers, each once.
static void list_scalars(Shape *shape) {
  const Json *const values = shape->values.items;
  bool *const marked = allocate(shape->values.count, sizeof *marked);
  for (size_t i = 0; i < shape->wanted.count; i++)
    if (shape->wanted.items[i])
      memset(marked + (shape->wanted.items[i] - values), true, shape->wanted.items[i]->size);
  shape->wanted.count = 0;
  for (size_t i = 0; i < shape->values.count; i++)
    if (marked[i] && values[i].type != JSON_OBJECT && values[i].type != JSON_ARRAY)
      PUSH(shape->wanted, &values[i]);
  free(marked);
}

void shapes_learn(Shapes *shapes, Span line) {
  shapes->misses++;
  const bool pays = shapes->misses <= 2 * SHAPE_COUNT + shapes->matches / 8;
  if (line.length > MAX_SHAPE_BYTES || (!pays && shapes->misses % MISSES_FOR_A_TRY != 0))
    return;
  Shape *const shape = &shapes->known[shapes->oldest++ % SHAPE_COUNT];
  json_shape_free(&shape->shape);
  shape->shape = (JsonShape){0};
  shape->line.length = shape->wanted.count = 0;
  buffer_add(&shape->line, line);
  shape->parser = shape->parser ? shape->parser : json_parser_new();
  Error unused;
  const Json *const record = json_parse(shape->parser, buffer_span(&shape->line), &unused);
  if (!record || record->size > MAX_SHAPE_VALUES)
    return;
  RESERVE(shape->values, record->size);
  shape->values.count = record->size;
  memcpy(shape->values.items, record, record->size * sizeof *record);
  shape->parsed = (Parsed){shape->values.items, record_parts(shape->values.items)};
  shapes->want(shapes->context, &shape->parsed, &shape->wanted);
  list_scalars(shape);
  RESERVE(shape->cells, shape->wanted.count);
  json_shape_learn(&shape->shape, buffer_span(&shape->line), shape->values.items,
                   shape->wanted.items, shape->wanted.count);
}

void shapes_free(Shapes *shapes) {
  for (Shape *shape = shapes->known; shape < shapes->known + SHAPE_COUNT; shape++) {
    json_shape_free(&shape->shape);
    buffer_free(&shape->line);
    json_parser_free(shape->parser);
    free(shape->values.items);
    free((void *)shape->wanted.items);
    free(shape->cells.items);
  }
}
