// Packing fields of bits into words, and taking them out again in the same order.
#ifndef ROY_MODEL_EXPLORE_BITS_H
#define ROY_MODEL_EXPLORE_BITS_H

#include <stddef.h>
#include <stdint.h>

// The bits that values from 0 to `most` need.
static inline unsigned bits_for(uint64_t most) {
  return most ? 64 - (unsigned)__builtin_clzll(most) : 0;
}

static inline uint64_t bits_mask(unsigned width) {
  return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline size_t words_for_bits(size_t bits) { return (bits + 63) / 64; }

// Starts as {words}.
typedef struct {
  uint64_t *next;
  uint64_t pending;
  unsigned used;
} BitWriter;

static inline void bits_put(BitWriter *writer, uint64_t value, unsigned width) {
  writer->pending |= value << writer->used;
  writer->used += width;
  if (writer->used < 64)
    return;
  *writer->next++ = writer->pending;
  writer->used -= 64;
  writer->pending = writer->used ? value >> (width - writer->used) : 0;
}

// Returns the word after the last one written.
static inline uint64_t *bits_finish(BitWriter *writer) {
  if (writer->used)
    *writer->next++ = writer->pending;
  return writer->next;
}

// Starts as {words}.
typedef struct {
  const uint64_t *words;
  size_t position;
} BitReader;

static inline uint64_t bits_take(BitReader *reader, unsigned width) {
  if (width == 0)
    return 0;
  const uint64_t *const word = reader->words + reader->position / 64;
  const unsigned shift = reader->position % 64;
  uint64_t value = word[0] >> shift;
  if (shift + width > 64)
    value |= word[1] << (64 - shift);
  reader->position += width;
  return value & bits_mask(width);
}

#endif
