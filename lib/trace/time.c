#include "trace/time.h"

#include "core/json_write.h"
#include "core/number.h"
#include "trace/calendar.h"

#include <inttypes.h>
#include <time.h>

enum { MAX_EXPONENT = 100000 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool take_sign(Span *text) {
  const bool negative = text->length && text->text[0] == '-';
  if (negative || (text->length && text->text[0] == '+'))
    *text = (Span){text->text + 1, text->length - 1};
  return negative;
}

static bool parse_exponent(Span text, int64_t *exponent) {
  const bool negative = take_sign(&text);
  for (size_t i = 0; i < text.length; i++) {
    if (!is_digit(text.text[i]))
      return false;
    if (*exponent < MAX_EXPONENT)
      *exponent = *exponent * 10 + (text.text[i] - '0');
  }
  *exponent = negative ? -*exponent : *exponent;
  return text.length > 0;
}

// The first `wanted` digits as an integer, padded with zeros, and rounded by the next.
static bool leading_digits(Span digits, int64_t wanted, Time *value) {
  *value = 0;
  for (size_t i = 0; i < digits.length && wanted >= 0; i++) {
    if (digits.text[i] == '.')
      continue;
    const int digit = digits.text[i] - '0';
    if (wanted > 0 && *value >= TIME_LIMIT / 10)
      return false;
    *value = wanted > 0 ? *value * 10 + digit : *value + (digit >= 5);
    wanted--;
  }
  for (; wanted > 0 && *value; wanted--) {
    if (*value >= TIME_LIMIT / 10)
      return false;
    *value *= 10;
  }
  return *value < TIME_LIMIT;
}

bool time_parse_number(Span text, Time *time) {
  const bool negative = take_sign(&text);
  size_t end = 0;
  while (end < text.length && is_digit(text.text[end]))
    end++;
  const size_t whole_digits = end;
  const bool has_point = end < text.length && text.text[end] == '.';
  for (end += has_point; end < text.length && is_digit(text.text[end]);)
    end++;
  if (end == (size_t)has_point)
    return false;
  int64_t exponent = 0;
  if (end < text.length &&
      ((text.text[end] != 'e' && text.text[end] != 'E') ||
       !parse_exponent((Span){text.text + end + 1, text.length - end - 1}, &exponent)))
    return false;
  if (!leading_digits((Span){text.text, end}, (int64_t)whole_digits + exponent + TIME_DECIMALS,
                      time))
    return false;
  *time = negative ? -*time : *time;
  return true;
}

bool time_parse(Span text, DateOrder order, Time *time, TimeStyle *style, Error *error) {
  *style = TIME_NUMBER;
  if (time_parse_number(text, time))
    return true;
  const CellReading reading = calendar_parse(text, order, time, style);
  if (reading == CELL_READ)
    return true;
  const Span shown = {text.text, text.length < 60 ? text.length : 60};
  if (reading == CELL_AMBIGUOUS)
    return FAIL(error, "the date \"%.*s\" can be read two ways; give --dates dmy or --dates mdy",
                SPAN_ARGS(shown));
  double number = 0;
  if (number_parse(text, &number))
    return FAIL(error, "\"%.*s\" is not a time between -2e19 and 2e19", SPAN_ARGS(shown));
  return FAIL(error, "\"%.*s\" is not a number, a clock time or a date", SPAN_ARGS(shown));
}

double time_to_double(Time time) {
  // The long double is within two units of its last place, which decides the double unless it
  // lies near a tie.
  const Time whole = time / TIME_UNIT;
  const long double near = (long double)whole + (int64_t)(time - whole * TIME_UNIT) / 1e18L;
  const long double doubt = near * __LDBL_EPSILON__ * 2;
  if ((double)(near - doubt) == (double)(near + doubt))
    return (double)near;
  Buffer text = {0};
  time_add_text(&text, time, TIME_NUMBER);
  double value = 0;
  number_parse(buffer_span(&text), &value);
  buffer_free(&text);
  return value;
}

static void add_fraction(Buffer *out, Time fraction) {
  if (!fraction)
    return;
  buffer_printf(out, ".%018" PRId64, (int64_t)fraction);
  while (out->text[out->length - 1] == '0')
    out->length--;
}

static void add_date(Buffer *out, Time time) {
  const Time fraction = (time % TIME_UNIT + TIME_UNIT) % TIME_UNIT;
  const time_t seconds = (time_t)((time - fraction) / TIME_UNIT);
  struct tm parts = {0};
  gmtime_r(&seconds, &parts);
  buffer_printf(out, "%04d-%02d-%02dT%02d:%02d:%02d", parts.tm_year + 1900, parts.tm_mon + 1,
                parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
  add_fraction(out, fraction);
  buffer_add_char(out, 'Z');
}

static void add_whole(Buffer *out, Time whole) {
  if (whole >= 10)
    buffer_add_unsigned(out, (uint64_t)(whole / 10));
  buffer_add_char(out, (char)('0' + whole % 10));
}

void time_add_text(Buffer *out, Time time, TimeStyle style) {
  if (style == TIME_DATE && time > -TIME_LIMIT && time < TIME_LIMIT) {
    add_date(out, time);
    return;
  }
  if (time < 0)
    buffer_add_char(out, '-');
  const Time size = time < 0 ? -time : time;
  if (size >= TIME_ENDLESS - TIME_LIMIT) {
    buffer_add_text(out, "inf");
    return;
  }
  const Time whole = size / TIME_UNIT;
  if (style == TIME_CLOCK)
    buffer_printf(out, "%02" PRIu64 ":%02d:%02d", (uint64_t)(whole / 3600), (int)(whole / 60 % 60),
                  (int)(whole % 60));
  else
    add_whole(out, whole);
  add_fraction(out, size - whole * TIME_UNIT);
}

void time_put(Buffer *out, const char *key, Time time, TimeStyle style) {
  if (time == TIME_UNKNOWN) {
    put_null(out, key);
    return;
  }
  const bool quoted = style != TIME_NUMBER || time >= TIME_ENDLESS - TIME_LIMIT;
  Buffer text = {0};
  time_add_text(&text, time, style);
  if (quoted)
    put_string(out, key, buffer_span(&text));
  else
    put_raw(out, key, buffer_span(&text));
  buffer_free(&text);
}
