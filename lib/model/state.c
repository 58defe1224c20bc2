#include "model/state.h"

#include "core/number.h"

#include <math.h>

RoyState state_new(const Context *context) {
  return (RoyState){.values = allocate(context->variables.count + 1, sizeof(int64_t)),
                    .clocks = allocate(context->clocks.count + 1, sizeof(double)),
                    .storages = allocate(context->storage_count + 1, sizeof(RoyStorage))};
}

void state_clear(const Context *context, RoyState *state) {
  memset(state->values, 0, context->variables.count * sizeof(int64_t));
  memset(state->clocks, 0, context->clocks.count * sizeof(double));
  for (size_t i = 0; i < context->storage_count; i++)
    state->storages[i].length = 0;
  state->deadlock = false;
}

void *storage_resize(RoyStorage *storage, size_t length) {
  if (length > storage->capacity || !storage->bytes)
    storage->bytes = grow(storage->bytes, &storage->capacity, length, 1);
  storage->length = length;
  return storage->bytes;
}

void storage_copy(RoyStorage *to, const RoyStorage *from) {
  to->length = 0;
  if (from->length)
    memcpy(storage_resize(to, from->length), from->bytes, from->length);
}

void state_hide_clocks(const Context *context, RoyState *state) {
  for (size_t i = 0; i < context->clocks.count; i++)
    state->clocks[i] = NAN;
}

void state_copy(const Context *context, RoyState *to, const RoyState *from) {
  memcpy(to->values, from->values, context->variables.count * sizeof(int64_t));
  memcpy(to->clocks, from->clocks, context->clocks.count * sizeof(double));
  for (size_t i = 0; i < context->storage_count; i++)
    storage_copy(&to->storages[i], &from->storages[i]);
  to->deadlock = from->deadlock;
}

void state_free(const Context *context, RoyState *state) {
  for (size_t i = 0; state->storages && i < context->storage_count; i++)
    free(state->storages[i].bytes);
  free(state->values);
  free(state->clocks);
  free(state->storages);
  *state = (RoyState){0};
}

void state_describe(const Context *context, const RoyState *state, Buffer *out) {
  const size_t start = out->length;
  for (size_t i = 0; i < context->variables.count; i++) {
    const Variable *const variable = &context->variables.items[i];
    if (variable->name.length == 0)
      continue;
    buffer_printf(out, "%s%.*s=", out->length > start ? ", " : "", SPAN_ARGS(variable->name));
    if (variable->value_names)
      buffer_add(out, variable->value_names[state->values[i]]);
    else if (variable->boolean)
      buffer_add_text(out, state->values[i] ? "true" : "false");
    else
      buffer_add_integer(out, state->values[i]);
  }
}
