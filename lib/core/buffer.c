#include "core/buffer.h"

#include "core/memory.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t extra) {
  buffer->text = grow(buffer->text, &buffer->capacity, buffer->length + extra + BUFFER_PADDING, 1);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
  size_t room = 128;
  for (;;) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(buffer_room(buffer, room), room, format, arguments);
    va_end(arguments);
    if (length < 0)
      return;
    if ((size_t)length < room) {
      buffer->length += (size_t)length;
      return;
    }
    room = (size_t)length + 1;
  }
}

char *buffer_string(Buffer *buffer) {
  *buffer_room(buffer, 1) = '\0';
  return buffer->text;
}

void buffer_drop_front(Buffer *buffer, size_t length) {
  if (length == 0)
    return;
  buffer->length -= length;
  memmove(buffer->text, buffer->text + length, buffer->length);
}

void buffer_free(Buffer *buffer) {
  free(buffer->text);
  *buffer = (Buffer){0};
}
