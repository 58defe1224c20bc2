#include "model/state.h"

#include "core/number.h"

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

void state_copy(const Context *context, RoyState *to, const RoyState *from) {
  memcpy(to->values, from->values, context->variables.count * sizeof(int64_t));
  memcpy(to->clocks, from->clocks, context->clocks.count * sizeof(double));
  for (size_t i = 0; i < context->storage_count; i++) {
    const RoyStorage *const storage = &from->storages[i];
    to->storages[i].length = 0;
    if (storage->length)
      memcpy(storage_resize(&to->storages[i], storage->length), storage->bytes, storage->length);
  }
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
  for (size_t i = 0; i < context->variables.count; i++) {
    const Variable *const variable = &context->variables.items[i];
    buffer_printf(out, "%s%.*s=", i ? ", " : "", SPAN_ARGS(variable->name));
    if (variable->boolean)
      buffer_add_text(out, state->values[i] ? "true" : "false");
    else
      buffer_add_integer(out, state->values[i]);
  }
}
