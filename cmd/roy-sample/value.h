// A value specification: how one variable is drawn. A value owns its parts.
#ifndef ROY_SAMPLE_VALUE_H
#define ROY_SAMPLE_VALUE_H

#include "core/document.h"
#include "roy-sample/distribution.h"

typedef struct Value {
  enum { VALUE_CONSTANT, VALUE_CHOICE, VALUE_INTEGER, VALUE_NUMBER } kind;
  bool has_seed;
  uint64_t seed;

  Buffer constant; // as JSON

  struct Value *options;
  size_t option_count;
  double *thresholds; // running shares of the weight, or NULL for equal chances

  int64_t least, most;

  const Distribution *distribution;
  Parameters parameters;
} Value;

// Fills a zeroed value. Call value_free whether or not it succeeds.
bool value_read(Value *value, const Document *document, const Json *json, Error *error);
void value_free(Value *value);

// Appends the draw as JSON. It depends on nothing but the stream's labels and the value's seeds.
void value_draw(const Value *value, Random random, Buffer *out);

// Appends text that is the same for the short and the long form.
void value_describe(const Value *value, Buffer *out);

#endif
