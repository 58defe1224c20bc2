#include "trace/cell.h"

#include "core/number.h"

#include <math.h>

const uint64_t cell_powers_of_ten[DECIMAL_MAX_DIGITS] = {1,
                                                         (uint64_t)1e1,
                                                         (uint64_t)1e2,
                                                         (uint64_t)1e3,
                                                         (uint64_t)1e4,
                                                         (uint64_t)1e5,
                                                         (uint64_t)1e6,
                                                         (uint64_t)1e7,
                                                         (uint64_t)1e8,
                                                         (uint64_t)1e9,
                                                         (uint64_t)1e10,
                                                         (uint64_t)1e11,
                                                         (uint64_t)1e12,
                                                         (uint64_t)1e13,
                                                         (uint64_t)1e14,
                                                         (uint64_t)1e15,
                                                         (uint64_t)1e16,
                                                         (uint64_t)1e17,
                                                         (uint64_t)1e18};

enum { MAX_SPELLING = 400 };

// A number spelt again as C would: no thousands, and a point.
typedef struct {
  char text[MAX_SPELLING];
  size_t length;
} Plain;

static Span plain_span(const Plain *plain) { return (Span){plain->text, plain->length}; }

static bool take_prefix(Span *text, const char *prefix) {
  const size_t length = strlen(prefix);
  if (text->length < length || memcmp(text->text, prefix, length) != 0)
    return false;
  *text = (Span){text->text + length, text->length - length};
  return true;
}

static size_t copy_digits(Span *text, Plain *plain) {
  size_t count = 0;
  for (; count < text->length && (unsigned char)(text->text[count] - '0') < 10; count++)
    plain->text[plain->length++] = text->text[count];
  *text = (Span){text->text + count, text->length - count};
  return count;
}

static void copy_sign(Span *text, Plain *plain) {
  if (take_prefix(text, "-") || take_prefix(text, "\u2212"))
    plain->text[plain->length++] = '-';
  else
    take_prefix(text, "+");
}

// The groups of three after the first `leading` digits.
static bool copy_thousands(Span *text, size_t leading, DecimalMark mark, Plain *plain) {
  const char *const gaps[] = {
      mark == DECIMAL_POINT ? "," : ".", " ", "\u00a0", "\u202f", "'", "\u2019"};
  if (leading < 1 || leading > 3 || plain->text[plain->length - leading] == '0')
    return true;
  for (size_t i = 0; i < LENGTH(gaps); i++) {
    const size_t before = text->length;
    while (take_prefix(text, gaps[i]))
      if (copy_digits(text, plain) != 3)
        return false;
    if (text->length != before)
      break;
  }
  return true;
}

// False unless the text is a number whose decimal mark, if it has any, is this one.
static bool respell(Span text, DecimalMark mark, Plain *plain) {
  plain->length = 0;
  if (text.length > MAX_SPELLING)
    return false;
  copy_sign(&text, plain);
  size_t digits = copy_digits(&text, plain);
  if (!copy_thousands(&text, digits, mark, plain))
    return false;
  if (take_prefix(&text, mark == DECIMAL_POINT ? "." : ",")) {
    plain->text[plain->length++] = '.';
    digits += copy_digits(&text, plain);
  }
  if (take_prefix(&text, "e") || take_prefix(&text, "E")) {
    plain->text[plain->length++] = 'e';
    copy_sign(&text, plain);
    if (!copy_digits(&text, plain))
      return false;
  }
  return digits && !text.length;
}

DecimalMark cell_evidence(Span text) {
  Plain plain;
  const bool point = respell(text, DECIMAL_POINT, &plain);
  if (point == respell(text, DECIMAL_COMMA, &plain))
    return DECIMAL_UNKNOWN;
  return point ? DECIMAL_POINT : DECIMAL_COMMA;
}

static CellReading choose_spelling(Span text, const Notation *notation, Plain *plain) {
  const bool has_comma = memchr(text.text, ',', text.length) != NULL;
  if (has_comma && notation->roles[DECIMAL_COMMA] == MARK_FOREIGN)
    return CELL_UNREADABLE;
  DecimalMark mark = notation->fixed ? notation->usual : cell_evidence(text);
  if (mark != DECIMAL_UNKNOWN)
    return respell(text, mark, plain) ? CELL_READ : CELL_UNREADABLE;
  mark = has_comma ? DECIMAL_COMMA : DECIMAL_POINT;
  if (!respell(text, mark, plain))
    return CELL_UNREADABLE;
  if (!has_comma && !memchr(text.text, '.', text.length))
    return CELL_READ;
  if (notation->roles[mark] == MARK_UNSURE)
    return CELL_AMBIGUOUS;
  if (notation->roles[mark] == MARK_THOUSANDS)
    respell(text, has_comma ? DECIMAL_POINT : DECIMAL_COMMA, plain);
  return CELL_READ;
}

// Whether whatever C reads as a number means the same here.
static bool reads_as_c(Span text, const Notation *notation) {
  return notation->roles[DECIMAL_POINT] == MARK_DECIMAL || !memchr(text.text, '.', text.length);
}

CellReading cell_number(Span text, const Notation *notation, double *number) {
  if (reads_as_c(text, notation) && number_parse(text, number))
    return isnan(*number) ? CELL_UNREADABLE : CELL_READ;
  Plain plain;
  const CellReading reading = choose_spelling(text, notation, &plain);
  if (reading != CELL_READ)
    return reading;
  return number_parse(plain_span(&plain), number) ? CELL_READ : CELL_UNREADABLE;
}

CellReading cell_time(Span text, const Notation *notation, Time *time) {
  if (reads_as_c(text, notation) && time_parse_number(text, time))
    return CELL_READ;
  Plain plain;
  const CellReading reading = choose_spelling(text, notation, &plain);
  if (reading != CELL_READ)
    return reading;
  return time_parse_number(plain_span(&plain), time) ? CELL_READ : CELL_UNREADABLE;
}

// span_is_caseless for a word of small letters, without the calls, as every cell may come here.
static bool spells(Span text, const char *word) {
  size_t i = 0;
  while (i < text.length && (text.text[i] | ' ') == word[i])
    i++;
  return i == text.length && !word[i];
}

bool cell_boolean(Span text, bool *value) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
  if (!text.length || text.text[0] <= '9')
    return false;
  for (size_t i = 0; i < LENGTH(words); i++)
    if ((text.text[0] | ' ') == words[i][0] && spells(text, words[i])) {
      *value = i % 2;
      return true;
    }
  return false;
}
