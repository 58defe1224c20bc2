// A parsed JSON value. Values lie in one array in document order, each before its children.
#ifndef ROY_CORE_JSON_VALUE_H
#define ROY_CORE_JSON_VALUE_H

#include "core/span.h"

typedef enum {
  JSON_NULL,
  JSON_FALSE,
  JSON_TRUE,
  JSON_NUMBER,
  JSON_STRING,
  JSON_ARRAY,
  JSON_OBJECT
} JsonType;

typedef struct {
  Span key;        // decoded; empty outside objects
  Span text;       // a string's decoded text; for any other value, its source
  uint32_t size;   // values in this subtree, itself included
  uint32_t count;  // members or elements
  uint32_t offset; // where the value starts in the source
  JsonType type;
} Json;

enum { JSON_MAX_DEPTH = 512 };

#endif
