// Numbers and booleans as programs and spreadsheets write them in a cell.
#ifndef ROY_TRACE_CELL_H
#define ROY_TRACE_CELL_H

#include "trace/settings.h"
#include "trace/time.h"

// What the mark in 1.234 or 1,234 stands for. Other numbers can be read only one way.
typedef enum { MARK_UNSURE, MARK_DECIMAL, MARK_THOUSANDS, MARK_FOREIGN } MarkRole;

// How a column writes its numbers.
typedef struct {
  MarkRole roles[2]; // by DecimalMark
  DecimalMark usual;
  bool fixed; // the other mark is never a decimal one
} Notation;

typedef enum { CELL_UNREADABLE, CELL_AMBIGUOUS, CELL_READ } CellReading;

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

// False for anything but a sign, at most 19 digits, and the usual mark where it is in no doubt.
static inline bool cell_decimal(Span text, const Notation *notation, Decimal *decimal) {
  if (!text.length)
    return false;
  const bool negative = text.text[0] == '-';
  const char *const start = text.text + negative, *const end = text.text + text.length;
  const char *at = start;
  uint64_t digits = 0;
  for (; at < end && (unsigned char)(*at - '0') < 10; at++)
    digits = digits * 10 + (uint64_t)(*at - '0');
  const size_t whole = (size_t)(at - start);
  size_t decimals = 0;
  if (at < end && *at == (notation->usual == DECIMAL_COMMA ? ',' : '.')) {
    decimals = (size_t)(end - ++at);
    for (; at < end && (unsigned char)(*at - '0') < 10; at++)
      digits = digits * 10 + (uint64_t)(*at - '0');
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
  if (!cell_decimal(text, notation, &decimal) || decimal.digits >> 53)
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
