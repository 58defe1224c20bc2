// Whatever is read as a time must be written so that it reads back.
#include "trace/time.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Time time = 0, again = 0;
  TimeStyle style;
  Error error;
  if (!time_parse((Span){(const char *)data, size}, (DateOrder)((int)(size % 3) - 1), &time, &style,
                  &error))
    return 0;
  Buffer text = {0};
  time_add_text(&text, time, TIME_NUMBER);
  if (!time_parse_number(buffer_span(&text), &again) || again != time ||
      time_to_double(time) != strtod(buffer_string(&text), NULL))
    abort();
  time_add_text(&text, time, style);
  buffer_free(&text);
  return 0;
}
