// Tests 16 bytes at once; bit i of a result stands for byte i. All 16 must be readable, which a
// Buffer's padding ensures.
#ifndef ROY_TRACE_SCAN_H
#define ROY_TRACE_SCAN_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SCAN_BYTES = 16 };

typedef signed char Bytes __attribute__((vector_size(SCAN_BYTES)));

static inline Bytes scan_load(const char *at) {
  Bytes bytes;
  memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// Takes the result of a comparison.
static inline uint32_t scan_bits(Bytes matches) {
#ifdef __SSE2__
  return (uint32_t)_mm_movemask_epi8((__m128i)matches);
#else
  uint32_t bits = 0;
  for (int i = 0; i < SCAN_BYTES; i++)
    bits |= (uint32_t)(matches[i] & 1) << i;
  return bits;
#endif
}

// The same for 64 bytes.
static inline uint64_t scan_wide(const char *at, char c) {
  const Bytes wanted = (Bytes){0} + (signed char)c;
  return scan_bits(scan_load(at) == wanted) |
         (uint64_t)scan_bits(scan_load(at + 16) == wanted) << 16 |
         (uint64_t)scan_bits(scan_load(at + 32) == wanted) << 32 |
         (uint64_t)scan_bits(scan_load(at + 48) == wanted) << 48;
}

#endif
