#include "trace/calendar.h"

#include "core/memory.h"

#include <ctype.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

typedef struct {
  const char *at, *end;
} Cursor;

typedef struct {
  int year, month, day;
} Date;

static char peek(const Cursor *cursor) {
  return (char)(cursor->at < cursor->end ? *cursor->at : 0);
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool take(Cursor *cursor, char c) {
  const bool found = peek(cursor) == c;
  cursor->at += found;
  return found;
}

static void skip_spaces(Cursor *cursor) {
  while (peek(cursor) == ' ')
    cursor->at++;
}

// Returns how many digits there were, at most `most`.
static int take_digits(Cursor *cursor, int most, int *value) {
  int count = 0;
  for (*value = 0; count < most && is_digit(peek(cursor)); count++)
    *value = *value * 10 + (*cursor->at++ - '0');
  return count;
}

static bool take_word(Cursor *cursor, const char *word) {
  const size_t length = strlen(word);
  if ((size_t)(cursor->end - cursor->at) < length ||
      !span_is_caseless((Span){cursor->at, length}, word))
    return false;
  cursor->at += length;
  return true;
}

static bool take_month_name(Cursor *cursor, int *month) {
  static const char *const names[][2] = {{"jan", "uary"}, {"feb", "ruary"}, {"mar", "ch"},
                                         {"apr", "il"},   {"may", ""},      {"jun", "e"},
                                         {"jul", "y"},    {"aug", "ust"},   {"sep", "tember"},
                                         {"oct", "ober"}, {"nov", "ember"}, {"dec", "ember"}};
  if (!isalpha((unsigned char)peek(cursor)))
    return false;
  for (size_t i = 0; i < LENGTH(names); i++)
    if (take_word(cursor, names[i][0])) {
      take_word(cursor, names[i][1]);
      *month = (int)i + 1;
      return true;
    }
  return false;
}

// Two digits mean 1969 to 2068, as in POSIX.
static int take_year(Cursor *cursor, int *year) {
  const int digits = take_digits(cursor, 4, year);
  if (digits == 2)
    *year += *year < 69 ? 2000 : 1900;
  return digits == 2 || digits == 4 ? digits : 0;
}

static CellReading reading_of(bool valid) { return valid ? CELL_READ : CELL_UNREADABLE; }

// The "1, 2024" of "Mar 1, 2024".
static bool take_day_and_year(Cursor *cursor, Date *date) {
  skip_spaces(cursor);
  if (!take_digits(cursor, 2, &date->day))
    return false;
  take(cursor, ',');
  skip_spaces(cursor);
  return take_year(cursor, &date->year) == 4;
}

// The rest of 01/02/2024 or 1.2.24, after the first number and its separator.
static CellReading take_year_last(Cursor *cursor, int first, char separator, DateOrder order,
                                  Date *date) {
  int second = 0;
  if (!take_digits(cursor, 2, &second) || !take(cursor, separator))
    return CELL_UNREADABLE;
  const int year_digits = take_year(cursor, &date->year);
  if (!year_digits)
    return CELL_UNREADABLE;
  if (order == DATES_UNKNOWN) {
    if (year_digits == 2 || (separator != '.' && first != second && first <= 12 && second <= 12))
      return CELL_AMBIGUOUS;
    order = separator == '.' || first > 12 ? DATES_DAY_FIRST : DATES_MONTH_FIRST;
  }
  date->day = order == DATES_DAY_FIRST ? first : second;
  date->month = order == DATES_DAY_FIRST ? second : first;
  return CELL_READ;
}

static CellReading take_date(Cursor *cursor, DateOrder order, Date *date) {
  if (take_month_name(cursor, &date->month))
    return reading_of(take_day_and_year(cursor, date));
  int first = 0;
  const int digits = take_digits(cursor, 8, &first);
  if (digits == 8) {
    *date = (Date){first / 10000, first / 100 % 100, first % 100};
    return reading_of(peek(cursor) == 'T');
  }
  const char separator = peek(cursor);
  if (!digits || !(separator == '-' || separator == '/' || separator == '.' || separator == ' '))
    return CELL_UNREADABLE;
  cursor->at++;
  if (digits == 4) {
    date->year = first;
    return reading_of(take_digits(cursor, 2, &date->month) && take(cursor, separator) &&
                      take_digits(cursor, 2, &date->day));
  }
  if (!take_month_name(cursor, &date->month))
    return take_year_last(cursor, first, separator, order, date);
  date->day = first;
  return reading_of(take(cursor, separator) && take_year(cursor, &date->year));
}

static bool date_exists(Date date) {
  static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool leap = date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0);
  return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
         date.day <= lengths[date.month - 1] + (leap && date.month == 2);
}

// Counts in years that start in March, so that the leap day comes last. timegm takes a lock and is
// ten times slower.
static int64_t days_since_1970(Date date) {
  enum { CYCLE_YEARS = 400, CYCLE_DAYS = 146097, DAYS_BEFORE_1970 = 719468 };
  const int64_t year = date.year + CYCLE_YEARS - (date.month <= 2);
  const int64_t day_of_year = (153 * ((date.month + 9) % 12) + 2) / 5 + date.day - 1;
  return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - CYCLE_DAYS -
         DAYS_BEFORE_1970;
}

static bool take_fraction(Cursor *cursor, int64_t *fraction) {
  if (!take(cursor, '.') && !take(cursor, ','))
    return false;
  int count = 0;
  bool round_up = false;
  for (; is_digit(peek(cursor)); cursor->at++, count++)
    if (count < TIME_DECIMALS)
      *fraction = *fraction * 10 + (*cursor->at - '0');
    else if (count == TIME_DECIMALS)
      round_up = *cursor->at >= '5';
  for (; count < TIME_DECIMALS; count++)
    *fraction *= 10;
  *fraction += round_up;
  return true;
}

static bool take_half_of_day(Cursor *cursor, int *hours) {
  skip_spaces(cursor);
  if (cursor->end - cursor->at < 2)
    return true;
  const bool afternoon = take_word(cursor, "pm");
  if (!afternoon && !take_word(cursor, "am"))
    return true;
  const bool valid = *hours >= 1 && *hours <= 12;
  *hours = *hours % 12 + (afternoon ? 12 : 0);
  return valid;
}

static bool take_zone(Cursor *cursor, int *offset) {
  skip_spaces(cursor);
  if (take(cursor, 'Z') || take(cursor, 'z') || cursor->at == cursor->end)
    return true;
  if (!take_word(cursor, "utc"))
    take_word(cursor, "gmt");
  const bool west = take(cursor, '-');
  if (!west && !take(cursor, '+'))
    return true;
  int hours = 0, minutes = 0;
  if (!take_digits(cursor, 2, &hours))
    return false;
  if ((take(cursor, ':') || cursor->at < cursor->end) && take_digits(cursor, 2, &minutes) != 2)
    return false;
  *offset = (west ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
  return hours < 24 && minutes < 60;
}

// Without a date it may be a stopwatch: its hours pass 24, and 12:30.5 is minutes and seconds.
static bool take_clock(Cursor *cursor, bool has_date, Time *time) {
  int hours = 0, minutes = 0, seconds = 0, offset = 0;
  int64_t fraction = 0;
  if (!take_digits(cursor, has_date ? 2 : 9, &hours))
    return false;
  take(cursor, ':');
  if (take_digits(cursor, 2, &minutes) != 2 || minutes > 59)
    return false;
  const bool has_seconds = take(cursor, ':') || (has_date && is_digit(peek(cursor)));
  if (has_seconds && (take_digits(cursor, 2, &seconds) != 2 || seconds > 60))
    return false;
  if (take_fraction(cursor, &fraction) && !has_seconds) {
    *time = ((Time)hours * MINUTE + minutes) * TIME_UNIT + fraction;
    return !has_date;
  }
  if (!take_half_of_day(cursor, &hours) || !take_zone(cursor, &offset))
    return false;
  const int64_t whole = (int64_t)hours * HOUR + (int64_t)minutes * MINUTE + seconds;
  *time = (whole - offset) * TIME_UNIT + fraction;
  return !has_date || hours < 24 || (whole == DAY && !fraction);
}

static bool starts_with_clock(Cursor cursor) {
  int hours = 0;
  return take_digits(&cursor, 9, &hours) && peek(&cursor) == ':';
}

static bool take_time_of_day(Cursor *cursor, Time *time) {
  *time = 0;
  if (cursor->at == cursor->end)
    return true;
  if (!take(cursor, 'T') && !take(cursor, 't')) {
    take(cursor, ',');
    if (peek(cursor) != ' ')
      return false;
    skip_spaces(cursor);
  }
  return take_clock(cursor, true, time) && cursor->at == cursor->end;
}

CellReading calendar_parse(Span text, DateOrder order, Time *time, TimeStyle *style) {
  Cursor cursor = {text.text, text.text + text.length};
  if (starts_with_clock(cursor)) {
    *style = TIME_CLOCK;
    return reading_of(take_clock(&cursor, false, time) && cursor.at == cursor.end);
  }
  Date date = {0};
  const CellReading reading = take_date(&cursor, order, &date);
  if (reading == CELL_UNREADABLE || !take_time_of_day(&cursor, time))
    return CELL_UNREADABLE;
  if (reading == CELL_AMBIGUOUS)
    return reading;
  if (!date_exists(date))
    return CELL_UNREADABLE;
  *style = TIME_DATE;
  *time += TIME_UNIT * DAY * days_since_1970(date);
  return CELL_READ;
}
