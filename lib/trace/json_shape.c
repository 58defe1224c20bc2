#include "trace/json_shape.h"

#include "core/json_token.h"
#include "core/text.h"
#include "trace/chunk.h"
#include "trace/scan.h"

static inline uint32_t non_digits(const char *at) {
  const Bytes bytes = scan_load(at);
  return ~scan_bits((bytes >= '0') & (bytes <= '9'));
}

static const char *skip_digits(const char *at, const char *end) {
  const char *const after = token_skip_digits(at, end);
  return after > at ? after : NULL;
}

static const char *skip_long_number(const char *at, const char *end) {
  at = skip_digits(at, end);
  if (at && *at == '.')
    at = skip_digits(at + 1, end);
  if (at && (*at == 'e' || *at == 'E'))
    at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'), end);
  return at;
}

// `at` is past the sign. These functions return the end of a valid value, or NULL.
static inline __attribute__((always_inline)) const char *skip_number(const char *at,
                                                                     const char *end) {
  const uint32_t others = non_digits(at);
  const int whole = __builtin_ctz(others);
  if (!whole || (whole > 1 && *at == '0'))
    return NULL;
  const int length = at[whole] == '.' ? __builtin_ctz(others & (others - 1)) : whole;
  if (length >= SCAN_BYTES || (at[length] | ' ') == 'e')
    return skip_long_number(at, end);
  return length == whole + 1 ? NULL : at + length;
}

// `at` is past the opening quote. Only a string that nobody reads may have escapes.
static const char *skip_string(const char *at, const char *end, bool escapes) {
  while (at < end) {
    const Bytes bytes = scan_load(at);
    const uint32_t stops = scan_bits((bytes == '"') | (bytes == '\\') | (bytes < ' '));
    at += stops ? __builtin_ctz(stops) : SCAN_BYTES;
    if (!stops || at >= end)
      continue;
    if (*at == '"')
      return at + 1;
    size_t length = 0;
    if (*at == '\\')
      length = escapes && at[1] && strchr("\"\\/bfnrt", at[1]) ? 2 : 0;
    else if ((unsigned char)*at > ' ')
      length = utf8_length((Span){at, (size_t)(end - at)});
    if (!length)
      return NULL;
    at += length;
  }
  return NULL;
}

static inline const char *skip_word(const char *at, const char *word) {
  return memcmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static inline __attribute__((always_inline)) const char *skip_value(const char *at, const char *end,
                                                                    bool escapes) {
  if (*at <= '9' && *at != '"')
    return skip_number(at + (*at == '-'), end);
  if (*at == '"')
    return skip_string(at + 1, end, escapes);
  if (*at == 't')
    return skip_word(at, "true");
  return *at == 'f' ? skip_word(at, "false") : skip_word(at, "null");
}

static inline bool starts_with(const char *at, const char *end, const char *text, size_t length) {
  if (length > (size_t)(end - at))
    return false;
  for (; length > SCAN_BYTES; length -= SCAN_BYTES, at += SCAN_BYTES, text += SCAN_BYTES)
    if (scan_bits(scan_load(at) != scan_load(text)))
      return false;
  return !(scan_bits(scan_load(at) != scan_load(text)) & ((1U << length) - 1));
}

static inline Span cell_of(const char *start, const char *end) {
  if (*start == '"')
    return (Span){start + 1, (size_t)(end - start) - 2};
  return *start == 'n' ? (Span){0} : (Span){start, (size_t)(end - start)};
}

size_t json_shape_match(const JsonShape *shape, Span rest, Span *cells) {
  if (!shape->steps.count)
    return 0;
  const char *at = rest.text;
  const char *const end = rest.text + rest.length, *const text = shape->text.text;
  const ShapeStep *const last = &shape->steps.items[shape->steps.count - 1];
  for (const ShapeStep *step = shape->steps.items; step < last; step++) {
    if (!starts_with(at, end, text + step->start, step->length))
      return 0;
    const char *const value = at + step->length;
    at = skip_value(value, end, step->cell == SIZE_MAX);
    if (!at || at > end)
      return 0;
    if (step->cell != SIZE_MAX)
      cells[step->cell] = cell_of(value, at);
  }
  if (!starts_with(at, end, text + last->start, last->length))
    return 0;
  for (size_t i = 0; i < shape->absent.count; i++)
    cells[shape->absent.items[i]] = CELL_ABSENT;
  return (size_t)(at - rest.text) + last->length;
}

static bool is_container(const Json *value) {
  return json_is(value, JSON_ARRAY) || json_is(value, JSON_OBJECT);
}

static void add_step(JsonShape *shape, const char *start, const char *end, size_t cell) {
  const Span fixed = {start, (size_t)(end - start)};
  PUSH(shape->steps, (ShapeStep){(uint32_t)shape->text.length, (uint32_t)fixed.length, cell});
  buffer_add(&shape->text, fixed);
}

static size_t cell_for(const Json *value, const Json *const *wanted, size_t cell_count) {
  for (size_t i = 0; i < cell_count; i++)
    if (wanted[i] == value)
      return i;
  return SIZE_MAX;
}

static bool add_steps(JsonShape *shape, Span line, const Json *row, const Json *const *wanted,
                      size_t cell_count) {
  const char *at = line.text;
  const char *const end = line.text + line.length;
  for (const Json *value = row; value < row + row->size; value++) {
    const size_t cell = cell_for(value, wanted, cell_count);
    if (is_container(value) && cell != SIZE_MAX)
      return false;
    if (is_container(value))
      continue;
    add_step(shape, at, line.text + value->offset, cell);
    at = skip_value(line.text + value->offset, end, true);
    if (!at)
      return false;
  }
  add_step(shape, at, end, SIZE_MAX);
  return true;
}

void json_shape_learn(JsonShape *shape, Span line, const Json *row, const Json *const *wanted,
                      size_t cell_count) {
  shape->text.length = shape->steps.count = shape->absent.count = 0;
  for (size_t i = 0; i < cell_count; i++)
    if (!wanted[i])
      PUSH(shape->absent, i);
  if (!span_ends_with(line, "\n") || !add_steps(shape, line, row, wanted, cell_count))
    shape->steps.count = 0;
}

void json_shape_free(JsonShape *shape) {
  buffer_free(&shape->text);
  free(shape->steps.items);
  free(shape->absent.items);
}
