#include "model/explore/packing.h"

#include "model/explore/bits.h"
#include "model/state.h"

#include <inttypes.h>

enum { WIDE = 24, LENGTH_BITS = 7 };

static inline unsigned range_bits(const Variable *variable) {
  return bits_for((uint64_t)variable->high - (uint64_t)variable->low);
}

static void put_sized(BitWriter *writer, uint64_t value) {
  bits_put(writer, bits_for(value), LENGTH_BITS);
  bits_put(writer, value, bits_for(value));
}

static uint64_t take_sized(BitReader *reader) {
  return bits_take(reader, (unsigned)bits_take(reader, LENGTH_BITS));
}

// Small values of either sign become small codes.
static uint64_t zigzag(int64_t value) {
  return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}
static int64_t unzigzag(uint64_t code) { return (int64_t)(code >> 1 ^ (0 - (code & 1))); }

// Every state starts with one spare bit, so that it has at least one word.
size_t packing_width(const Context *context) {
  size_t bits = 1;
  for (size_t i = 0; i < context->variables.count; i++) {
    if (range_bits(&context->variables.items[i]) > WIDE)
      return 0;
    bits += range_bits(&context->variables.items[i]);
  }
  return context->storage_count ? 0 : words_for_bits(bits);
}

size_t packing_most_words(const Context *context, const RoyState *state) {
  size_t bits = 1 + (context->variables.count + context->storage_count) * (64 + LENGTH_BITS);
  for (size_t i = 0; i < context->storage_count; i++)
    bits += 8 * state->storages[i].length;
  return words_for_bits(bits);
}

size_t packing_write(const Context *context, const RoyState *state, uint64_t *words, Error *error) {
  BitWriter writer = {words, 0, 1};
  for (size_t i = 0; i < context->variables.count; i++) {
    const Variable *const variable = &context->variables.items[i];
    const int64_t value = state->values[i];
    if (value < variable->low || value > variable->high)
      return FAIL(error, "%.*s is %" PRId64 ", outside its range of %" PRId64 " to %" PRId64,
                  SPAN_ARGS(variable->name), value, variable->low, variable->high);
    if (range_bits(variable) > WIDE)
      put_sized(&writer, zigzag(value));
    else
      bits_put(&writer, (uint64_t)(value - variable->low), range_bits(variable));
  }
  for (size_t i = 0; i < context->storage_count; i++) {
    const RoyStorage *const storage = &state->storages[i];
    put_sized(&writer, storage->length);
    for (size_t at = 0; at < storage->length; at++)
      bits_put(&writer, ((const uint8_t *)storage->bytes)[at], 8);
  }
  return (size_t)(bits_finish(&writer) - words);
}

size_t packing_read(const Context *context, const uint64_t *words, RoyState *state) {
  BitReader reader = {words, 1};
  for (size_t i = 0; i < context->variables.count; i++) {
    const Variable *const variable = &context->variables.items[i];
    state->values[i] = range_bits(variable) > WIDE
                           ? unzigzag(take_sized(&reader))
                           : variable->low + (int64_t)bits_take(&reader, range_bits(variable));
  }
  for (size_t i = 0; i < context->storage_count; i++) {
    const size_t length = take_sized(&reader);
    uint8_t *const bytes = storage_resize(&state->storages[i], length);
    for (size_t at = 0; at < length; at++)
      bytes[at] = (uint8_t)bits_take(&reader, 8);
  }
  return words_for_bits(reader.position);
}
