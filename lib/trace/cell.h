// Numbers and booleans as programs and spreadsheets write them in a cell.
#ifndef ROY_TRACE_CELL_H
#define ROY_TRACE_CELL_H

#include "trace/settings.h"
#include "trace/time.h"

#include <endian.h>

// What the mark in 1.234 or 1,234 stands for. Other numbers can be read only one way.
typedef enum { MARK_UNSURE, MARK_DECIMAL, MARK_THOUSANDS, MARK_FOREIGN } MarkRole;

// How a column writes its numbers.
typedef struct {
  MarkRole roles[2]; // by DecimalMark
  DecimalMark usual;
  bool fixed; // the other mark is never a decimal one
} Notation;

typedef enum { CELL_UNREADABLE, CELL_AMBIGUOUS, CELL_READ } CellReading;

static inline Span cell_trim(Span cell) {
  while (cell.length && (cell.text[cell.length - 1] == '\r' || cell.text[cell.length - 1] == ' '))
    cell.length--;
  while (cell.length && cell.text[0] == ' ')
    cell = (Span){cell.text + 1, cell.length - 1};
  const bool is_tidy = cell.length && (unsigned char)cell.text[0] > ' ' &&
                       (unsigned char)cell.text[cell.length - 1] > ' ';
  return is_tidy ? cell : span_trim(cell);
}

// NaN is unreadable.
CellReading cell_number(Span text, const Notation *notation, double *number);
CellReading cell_time(Span text, const Notation *notation, Time *time);
bool cell_boolean(Span text, bool *value);

// The decimal mark that the text proves, by being a number with that one alone.
DecimalMark cell_evidence(Span text);

// The usual number, digits / 10^decimals.
typedef struct {
  uint64_t digits;
  size_t decimals;
  bool negative;
} Decimal;

enum { DECIMAL_MAX_DIGITS = 19 };

// Eight digits at once, by adding neighbours in ever wider lanes.
static inline bool cell_add_eight_digits(const char *at, uint64_t *digits) {
  uint64_t word;
  memcpy(&word, at, sizeof word);
  word = le64toh(word) ^ 0x3030303030303030U;
  if (((word + 0x7676767676767676U) | word) & 0x8080808080808080U)
    return false;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
  *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
  return true;
}

static inline const char *cell_add_digits(const char *at, const char *end, uint64_t *digits) {
  while (end - at >= 8 && cell_add_eight_digits(at, digits))
    at += 8;
  for (; at < end && (unsigned char)(*at - '0') < 10; at++)
    *digits = *digits * 10 + (uint64_t)(*at - '0');
  return at;
}

// False for anything but a sign, at most 19 digits, and the usual mark where it is in no doubt.
static inline __attribute__((always_inline)) bool cell_decimal(Span text, const Notation *notation,
                                                               Decimal *decimal) {
  if (!text.length || text.length > DECIMAL_MAX_DIGITS + 2)
    return false;
  const bool negative = text.text[0] == '-';
  const char *const start = text.text + negative, *const end = text.text + text.length;
  uint64_t digits = 0;
  const char *at = cell_add_digits(start, end, &digits);
  const size_t whole = (size_t)(at - start);
  size_t decimals = 0;
  if (at < end && *at == (notation->usual == DECIMAL_COMMA ? ',' : '.')) {
    decimals = (size_t)(end - ++at);
    at = cell_add_digits(at, end, &digits);
    if (notation->roles[notation->usual] != MARK_DECIMAL && decimals == 3)
      return false;
  }
  *decimal = (Decimal){digits, decimals, negative};
  return at == end && whole && whole + decimals <= DECIMAL_MAX_DIGITS;
}

extern const uint64_t cell_powers_of_ten[DECIMAL_MAX_DIGITS];

// One division of two exact doubles rounds correctly (Clinger 1990).
static inline bool cell_number_quickly(Span text, const Notation *notation, double *number) {
  Decimal decimal;
  if (text.length > 17 || !cell_decimal(text, notation, &decimal) || decimal.digits >> 53)
    return false;
  const double size =
      (double)(int64_t)decimal.digits / (double)(int64_t)cell_powers_of_ten[decimal.decimals];
  *number = decimal.negative ? -size : size;
  return true;
}

static inline bool cell_time_quickly(Span text, const Notation *notation, Time *time) {
  Decimal decimal;
  if (!cell_decimal(text, notation, &decimal))
    return false;
  const Time size = (Time)decimal.digits * cell_powers_of_ten[TIME_DECIMALS - decimal.decimals];
  *time = decimal.negative ? -size : size;
  return true;
}

#endif
