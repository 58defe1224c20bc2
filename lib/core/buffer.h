// Growing text. A buffer starts as {0} and owns its bytes; set `length` to 0 to reuse it.
#ifndef ROY_CORE_BUFFER_H
#define ROY_CORE_BUFFER_H

#include "core/span.h"

// Readable bytes that always follow a buffer's text, since the JSON parser reads ahead.
enum { BUFFER_PADDING = 64 };

typedef struct {
  char *text;
  size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

// Room for `extra` more bytes. The caller writes there and adds to `length`.
static inline char *buffer_room(Buffer *buffer, size_t extra) {
  if (!buffer->text || buffer->length + extra + BUFFER_PADDING > buffer->capacity)
    buffer_grow(buffer, extra);
  return buffer->text + buffer->length;
}

static inline void buffer_add(Buffer *buffer, Span span) {
  char *const end = buffer_room(buffer, span.length);
  if (span.length)
    memcpy(end, span.text, span.length);
  buffer->length += span.length;
}

static inline void buffer_add_char(Buffer *buffer, char c) {
  *buffer_room(buffer, 1) = c;
  buffer->length++;
}

static inline void buffer_add_text(Buffer *buffer, const char *text) {
  buffer_add(buffer, span_of(text));
}

static inline Span buffer_span(const Buffer *buffer) {
  return (Span){buffer->text ? buffer->text : "", buffer->length};
}

void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The text with a NUL after it, valid until the buffer changes.
char *buffer_string(Buffer *buffer);

void buffer_drop_front(Buffer *buffer, size_t length);
void buffer_free(Buffer *buffer);

#endif
