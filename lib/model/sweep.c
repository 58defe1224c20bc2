#include "model/sweep.h"

#include "core/json_write.h"
#include "core/number.h"

#include <math.h>

static bool parse_range(SweepAxis *axis, Span text, Error *error) {
  double parts[3];
  size_t count = 0;
  for (Span rest = text; rest.length || count < 2; count++)
    if (count == 3 || !number_parse(span_trim(span_cut(&rest, ':')), &parts[count]) ||
        !isfinite(parts[count]))
      return FAIL(error, "a range is LOW:HIGH or LOW:STEP:HIGH");
  const double high = parts[count - 1];
  axis->low = parts[0];
  axis->step = count == 3 ? parts[1] : 1;
  const double steps = floor((high - axis->low) / axis->step + 1e-9);
  if (axis->step == 0 || !(steps >= 0))
    return FAIL(error, "the range is empty or never ends");
  if (steps >= SWEEP_MOST_POINTS)
    return FAIL(error, "a sweep has at most %d points", SWEEP_MOST_POINTS);
  axis->count = (uint64_t)steps + 1;
  const double size = fmax(fmax(fabs(axis->low), fabs(high)), 1e-290);
  axis->decimals = (int)fmax(0, 13 - floor(log10(size)));
  return true;
}

static bool parse_axis(Sweep *sweep, Span item, Error *error) {
  const char *const equals = memrchr(item.text, '=', item.length);
  const size_t split = equals ? (size_t)(equals - item.text) : item.length;
  SweepAxis axis = {.name = span_trim((Span){item.text, split}), .count = 1};
  const Span value = equals ? span_trim((Span){equals + 1, item.length - split - 1}) : span_of("");
  if (axis.name.length == 0 || value.length == 0)
    return FAIL(error, "expected NAME=VALUE");
  for (size_t i = 0; i < sweep->axes.count; i++)
    if (span_equal(sweep->axes.items[i].name, axis.name))
      return FAIL(error, "this name is set twice");
  if (!memchr(value.text, ':', value.length))
    axis.text = value;
  else if (!parse_range(&axis, value, error))
    return false;
  PUSH(sweep->axes, axis);
  sweep->count *= axis.count;
  return sweep->count <= SWEEP_MOST_POINTS ||
         FAIL(error, "a sweep has at most %d points", SWEEP_MOST_POINTS);
}

bool sweep_parse(Sweep *sweep, const Texts *texts, Error *error) {
  sweep->count = 1;
  for (size_t i = 0; i < texts->count; i++)
    for (Span rest = span_of(texts->items[i]); rest.length;) {
      const Span item = span_trim(span_cut(&rest, ','));
      if (item.length && !parse_axis(sweep, item, error)) {
        error_prefix(error, "-c %.*s: ", SPAN_ARGS(item));
        return false;
      }
    }
  return true;
}

// Rounding to the range's own precision makes the third step of 0.1 come out as 0.3.
static Span axis_value(SweepAxis *axis, uint64_t index) {
  if (axis->text.length)
    return axis->text;
  double value = axis->low + (double)index * axis->step;
  axis->value.length = 0;
  buffer_printf(&axis->value, "%.*f", axis->decimals, value);
  number_parse(buffer_span(&axis->value), &value);
  axis->value.length = 0;
  buffer_add_number(&axis->value, value + 0.0);
  return buffer_span(&axis->value);
}

Settings *sweep_point(Sweep *sweep, uint64_t point) {
  RESERVE(sweep->settings, sweep->axes.count);
  sweep->settings.count = sweep->axes.count;
  for (size_t i = sweep->axes.count; i-- > 0;) {
    SweepAxis *const axis = &sweep->axes.items[i];
    sweep->settings.items[i] = (Setting){axis->name, axis_value(axis, point % axis->count)};
    point /= axis->count;
  }
  return &sweep->settings;
}

void sweep_free(Sweep *sweep) {
  for (size_t i = 0; i < sweep->axes.count; i++)
    buffer_free(&sweep->axes.items[i].value);
  free(sweep->axes.items);
  free(sweep->settings.items);
}

void put_setting(Buffer *out, const Setting *setting) {
  int64_t integer;
  double number;
  if (integer_parse(setting->text, &integer))
    put_integer(out, NULL, integer);
  else if (number_parse(setting->text, &number))
    put_number(out, NULL, number);
  else if (span_is(setting->text, "true") || span_is(setting->text, "false"))
    put_raw(out, NULL, setting->text);
  else
    put_string(out, NULL, setting->text);
}

void put_constants(Buffer *out, const Settings *settings) {
  put_object(out, "constants");
  for (size_t i = 0; i < settings->count; i++) {
    put_key(out, settings->items[i].name);
    put_setting(out, &settings->items[i]);
  }
  end_object(out);
}
