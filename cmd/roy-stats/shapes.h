// Results mostly differ from earlier ones in their values alone. A line that has the shape of a
// recent one is read by putting its values into that one's parse, which is several times quicker.
#ifndef ROY_STATS_SHAPES_H
#define ROY_STATS_SHAPES_H

#include "campaign/result.h"
#include "trace/json_shape.h"

enum { SHAPE_COUNT = 8 };

typedef ARRAY(const Json *) JsonList;

typedef struct {
  const Json *record;
  RecordParts parts;
} Parsed;

typedef struct {
  JsonShape shape;
  Buffer line;
  JsonParser *parser;
  ARRAY(Json) values;
  JsonList wanted; // scalars among the values; the others keep the first line's text
  ARRAY(Span) cells;
  Parsed parsed;
} Shape;

// Set the first two fields and leave the rest zero.
typedef struct {
  // Lists the values that will be read from such a line. A container stands for all that is in it.
  void (*want)(void *context, const Parsed *parsed, JsonList *wanted);
  void *context;

  Shape known[SHAPE_COUNT];
  size_t last_matched, oldest;
  uint64_t matches, misses;
} Shapes;

// If the block's first line has a known shape, takes it off as `line`. The result lasts until the
// next call.
const Parsed *shapes_match(Shapes *shapes, Span *block, Span *line);

// `line` is valid JSON with its line end. It is not learnt when learning has not been paying.
void shapes_learn(Shapes *shapes, Span line);

void shapes_free(Shapes *shapes);

#endif
