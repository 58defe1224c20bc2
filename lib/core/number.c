#include "core/number.h"

#include "core/binding.h"

#include <ctype.h>
#include <math.h>

static Span drop_first(Span text) { return (Span){text.text + 1, text.length - 1}; }

static Span without_plus(Span text) {
  return text.length > 1 && text.text[0] == '+' && text.text[1] != '-' ? drop_first(text) : text;
}

bool number_parse(Span text, double *value) {
  if (text.length == 0 || text.text[text.length - 1] == ')') // from_chars takes "nan(anything)"
    return false;
  const Conversion conversion = chars_to_double(without_plus(text), value);
  if (conversion == OUT_OF_RANGE) {
    char *const copy = span_copy(text);
    *value = strtod(copy, NULL);
    free(copy);
  }
  return conversion != NOT_A_NUMBER;
}

// A decimal with a point or an exponent, by its digits: a double would round it.
static bool decimal_to_unsigned(Span text, uint64_t *value) {
  double rough;
  if (!number_parse(text, &rough) || !(isdigit((unsigned char)text.text[0]) || text.text[0] == '.'))
    return false;
  size_t digits = 0;
  while (digits < text.length && tolower((unsigned char)text.text[digits]) != 'e')
    digits++;
  double exponent = 0;
  if (digits < text.length)
    number_parse((Span){text.text + digits + 1, text.length - digits - 1}, &exponent);
  const char *const point = memchr(text.text, '.', digits);
  double whole_digits = (point ? (double)(point - text.text) : (double)digits) + exponent;

  *value = 0;
  for (size_t i = 0; i < digits || (whole_digits > 0 && *value); i++) {
    if (i < digits && text.text[i] == '.')
      continue;
    const unsigned digit = i < digits ? (unsigned)(text.text[i] - '0') : 0;
    if (whole_digits-- <= 0 ? digit != 0
                            : __builtin_mul_overflow(*value, 10U, value) ||
                                  __builtin_add_overflow(*value, digit, value))
      return false;
  }
  return true;
}

static bool magnitude_parse(Span text, uint64_t *value) {
  return text.length &&
         (chars_to_unsigned(text, value) == CONVERTED || decimal_to_unsigned(text, value));
}

bool unsigned_parse(Span text, uint64_t *value) {
  return magnitude_parse(without_plus(text), value);
}

bool integer_parse(Span text, int64_t *value) {
  const bool negative = text.length && text.text[0] == '-';
  uint64_t magnitude;
  if (!magnitude_parse(negative ? drop_first(text) : without_plus(text), &magnitude) ||
      magnitude > (uint64_t)INT64_MAX + negative)
    return false;
  *value = (int64_t)(negative ? 0 - magnitude : magnitude);
  return true;
}

void buffer_add_unsigned(Buffer *buffer, uint64_t value) {
  char *const room = buffer_room(buffer, NUMBER_CHARS);
  buffer->length += unsigned_to_chars(value, room);
}

void buffer_add_integer(Buffer *buffer, int64_t value) {
  if (value < 0)
    buffer_add_char(buffer, '-');
  buffer_add_unsigned(buffer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void buffer_add_number(Buffer *buffer, double value) {
  if (isnan(value)) {
    buffer_add_text(buffer, "nan");
  } else if (fabs(value) <= 0x1p53 && value == (double)(int64_t)value) {
    buffer_add_integer(buffer, (int64_t)value);
  } else {
    char *const room = buffer_room(buffer, NUMBER_CHARS);
    buffer->length += double_to_chars(value, room);
  }
}
