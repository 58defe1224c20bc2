#include "phrases.h"

#include <math.h>

double field_number(const Json *record, const char *path) {
  double number = NAN;
  return json_number(json_at(record, path), &number) ? number : NAN;
}

uint64_t field_count(const Json *record, const char *path) {
  uint64_t count = 0;
  return json_unsigned(json_at(record, path), &count) ? count : 0;
}

bool field_is(const Json *record, const char *path, const char *text) {
  const Json *const value = json_at(record, path);
  return value && span_is(value->text, text);
}

void add_field(Buffer *out, const Json *record, const char *path) {
  text_add_json(out, json_at(record, path));
}

void add_styled(Buffer *out, Style style, const char *text) {
  text_style(out, style);
  buffer_add_text(out, text);
  text_style(out, STYLE_PLAIN);
}

void pad_from(Buffer *out, size_t start, size_t columns) {
  const Span all = buffer_span(out);
  for (size_t width = text_width((Span){all.text + start, all.length - start}); width < columns;
       width++)
    buffer_add_char(out, ' ');
}

void add_share(Buffer *out, uint64_t part, uint64_t whole) {
  text_add_count(out, part);
  buffer_add_text(out, " of ");
  text_add_count(out, whole);
}

// As a multiple of 10^-decimals, which `rounding` chooses.
static void add_rounded(Buffer *out, double number, int decimals, double (*rounding)(double)) {
  const double scale = pow(10, decimals), scaled = rounding(number * scale);
  if (isnan(number))
    buffer_add_text(out, "-");
  else if (!(fabs(scaled) < 1e15))
    buffer_printf(out, "%.15g", number);
  else if (decimals > 9 || fabs(number) >= 1e15)
    buffer_printf(out, "%.15g", scaled / scale + 0.0);
  else
    buffer_printf(out, "%.*f", decimals > 0 ? decimals : 0, scaled / scale + 0.0);
}

void add_interval(Buffer *out, const Json *record, const char *path) {
  const double lo = field_number(record, "lo"), hi = field_number(record, "hi"), width = hi - lo;
  int decimals = width > 0 && isfinite(width) ? 1 - (int)floor(log10(width)) : 400;
  if (decimals < 3 && lo >= -1 && hi <= 1)
    decimals = 3;
  add_rounded(out, field_number(record, path), decimals, round);
  buffer_add_text(out, "  [");
  add_rounded(out, lo, decimals, floor);
  buffer_add_text(out, ", ");
  add_rounded(out, hi, decimals, ceil);
  buffer_add_char(out, ']');
}
