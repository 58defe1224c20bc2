// The lines of a log nearly all have the same keys in the same order. A shape is the text between
// the values of a line that the JSON parser has accepted; any line with the same text between valid
// values is valid too, and can be read without parsing it. A shape starts as {0}.
#ifndef ROY_TRACE_JSON_SHAPE_H
#define ROY_TRACE_JSON_SHAPE_H

#include "core/buffer.h"
#include "core/json.h"
#include "core/memory.h"

// Fixed text, then a value; the last step has none.
typedef struct {
  uint32_t start, length; // in `text`
  size_t cell;            // where its value goes, or SIZE_MAX
} ShapeStep;

typedef struct {
  Buffer text;
  ARRAY(ShapeStep) steps;
  ARRAY(size_t) absent; // cells that such a line lacks
} JsonShape;

// `wanted` has, for each cell, its value in the parsed line or NULL. A line that has no usable
// shape leaves it empty, so that nothing matches.
void json_shape_learn(JsonShape *shape, Span line, const Json *row, const Json *const *wanted,
                      size_t cell_count);

// If the first line of `rest`, which must lie in a Buffer, has this shape: fills the cells and
// returns the line's length with its LF. Otherwise returns 0.
size_t json_shape_match(const JsonShape *shape, Span rest, Span *cells);

void json_shape_free(JsonShape *shape);

#endif
