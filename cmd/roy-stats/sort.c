#include "sort.h"

#include "core/memory.h"
#include "core/span.h"

enum { DIGITS = 8, RADIX = 256 };

// An integer that orders as the number does.
static uint64_t rank_of(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static size_t digit_of(double number, unsigned place) {
  return rank_of(number) >> (8 * place) & (RADIX - 1);
}

void sort_numbers(double *numbers, size_t count) {
  if (count < 2)
    return;
  size_t starts[DIGITS][RADIX] = {{0}};
  for (size_t i = 0; i < count; i++)
    for (unsigned place = 0; place < DIGITS; place++)
      starts[place][digit_of(numbers[i], place)]++;
  double *const spare = allocate(count, sizeof *spare);
  double *from = numbers, *to = spare;
  for (unsigned place = 0; place < DIGITS; place++) {
    if (starts[place][digit_of(from[0], place)] == count)
      continue;
    for (size_t digit = 0, start = 0; digit < RADIX; digit++) {
      const size_t size = starts[place][digit];
      starts[place][digit] = start;
      start += size;
    }
    for (size_t i = 0; i < count; i++)
      to[starts[place][digit_of(from[i], place)]++] = from[i];
    double *const sorted = to;
    to = from;
    from = sorted;
  }
  if (from != numbers)
    memcpy(numbers, from, count * sizeof *numbers);
  free(spare);
}
