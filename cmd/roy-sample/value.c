#include "roy-sample/value.h"

#include "core/json_write.h"
#include "core/number.h"

#include <stdlib.h>

static size_t choose(const Value *value, Random *random) {
  if (!value->thresholds)
    return random_below(random, value->option_count);
  const double share = random_unit(random);
  size_t low = 0;
  for (size_t high = value->option_count - 1; low < high;) {
    const size_t middle = (low + high) / 2;
    if (share < value->thresholds[middle])
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

void value_draw(const Value *value, Random random, Buffer *out) {
  // The depth keeps an option independent of the choice that led to it, even with the same seed.
  for (uint64_t depth = 0;; depth++) {
    if (value->has_seed)
      random = random_stream(value->seed, random.purpose + depth, random.index);
    if (value->kind != VALUE_CHOICE)
      break;
    value = &value->options[choose(value, &random)];
  }
  if (value->kind == VALUE_CONSTANT) {
    buffer_add(out, buffer_span(&value->constant));
  } else if (value->kind == VALUE_INTEGER) {
    const uint64_t least = (uint64_t)value->least;
    buffer_add_integer(out,
                       (int64_t)(least + random_below(&random, (uint64_t)value->most - least + 1)));
  } else {
    put_number(out, NULL, value->distribution->draw(&value->parameters, &random));
  }
}

void value_describe(const Value *value, Buffer *out) {
  put_array(out, NULL);
  if (value->kind == VALUE_CONSTANT) {
    put_raw(out, NULL, buffer_span(&value->constant));
  } else if (value->kind == VALUE_INTEGER) {
    put_integer(out, NULL, value->least);
    put_integer(out, NULL, value->most);
  } else if (value->kind == VALUE_NUMBER) {
    put_text(out, NULL, value->distribution->name);
    for (size_t i = 0; value->distribution->keys[i]; i++)
      put_number(out, NULL, value->parameters.values[i]);
    put_number(out, NULL, value->parameters.low);
    put_number(out, NULL, value->parameters.high);
  }
  for (size_t i = 0; i < value->option_count; i++) {
    value_describe(&value->options[i], out);
    if (value->thresholds)
      put_number(out, NULL, value->thresholds[i]);
  }
  if (value->has_seed)
    put_unsigned(out, "seed", value->seed);
  end_array(out);
}

void value_free(Value *value) {
  for (size_t i = 0; i < value->option_count; i++)
    value_free(&value->options[i]);
  free(value->options);
  free(value->thresholds);
  buffer_free(&value->constant);
}
