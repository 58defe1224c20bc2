// The C face of simdjson and <charconv>. Only core/json.c and core/number.c call it.
#ifndef ROY_CORE_BINDING_H
#define ROY_CORE_BINDING_H

#include "core/json_value.h"
#include "core/memory.h"

typedef enum {
  SYNTAX_OK,
  SYNTAX_EMPTY,
  SYNTAX_NOT_UTF8,
  SYNTAX_OPEN_STRING,
  SYNTAX_BAD_ESCAPE,
  SYNTAX_UNCLOSED,
  SYNTAX_TOO_DEEP,
  SYNTAX_TOO_LARGE,
  SYNTAX_UNEXPECTED
} Syntax;

typedef ARRAY(Json) JsonValues;
typedef struct Simdjson Simdjson;

Simdjson *simdjson_new(void);
void simdjson_free(Simdjson *parser);

// Replaces the values. *offset is how far the parser came.
Syntax simdjson_parse(Simdjson *parser, Span source, JsonValues *values, size_t *offset);

typedef enum { CONVERTED, NOT_A_NUMBER, OUT_OF_RANGE } Conversion;

Conversion chars_to_double(Span text, double *value);
Conversion chars_to_unsigned(Span text, uint64_t *value);

// Each returns the length that it wrote.
enum { NUMBER_CHARS = 32 };
size_t double_to_chars(double value, char text[NUMBER_CHARS]);
size_t unsigned_to_chars(uint64_t value, char text[NUMBER_CHARS]);

#endif
