#include "core/number.h"
#include "check.h"
#include "core/random.h"

#include <stdlib.h>

static bool prints_as(double value, const char *expected) {
  Buffer out = {0};
  buffer_add_number(&out, value);
  const bool same = span_is(buffer_span(&out), expected);
  buffer_free(&out);
  return same;
}

static void numbers_print_short_and_counts_whole(void) {
  CHECK(prints_as(100000, "100000") && prints_as(-3, "-3") && prints_as(0.1, "0.1"));
  CHECK(prints_as(0.1 + 0.2, "0.30000000000000004") && prints_as(1e300, "1e+300"));
  CHECK(prints_as(INFINITY, "inf") && prints_as(-INFINITY, "-inf") && prints_as(-NAN, "nan"));
}

static void printed_doubles_read_back(void) {
  Random random = random_stream(1, 0, 0);
  Buffer out = {0};
  for (int round = 0; round < 100000; round++) {
    const double value = ldexp(random_normal(&random), (int)random_below(&random, 2000) - 1000);
    out.length = 0;
    buffer_add_number(&out, value);
    double parsed = 0;
    CHECK(strtod(buffer_string(&out), NULL) == value);
    CHECK(number_parse(buffer_span(&out), &parsed) && parsed == value);
  }
  buffer_free(&out);
}

static bool is_integer(const char *text, int64_t expected) {
  int64_t value;
  return integer_parse(span_of(text), &value) && value == expected;
}

static void integers_are_exact_or_refused(void) {
  CHECK(is_integer("1e6", 1000000) && is_integer("3.0", 3) && is_integer("-1.5e3", -1500));
  CHECK(is_integer("9007199254740993.0", 9007199254740993) && is_integer("1200e-2", 12));
  CHECK(is_integer("-9223372036854775808", INT64_MIN) && is_integer("+7", 7));
  CHECK(is_integer("0e999999999999", 0));
  static const char *const refused[] = {
      "",    "-",  "1.5",  "1e30", "9223372036854775808",  "--1", "-+1",
      "inf", "1 ", "0x10", "1e-1", "1.0000000000000000001"};
  int64_t value;
  for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
    CHECKF(!integer_parse(span_of(refused[i]), &value), "accepted %s", refused[i]);
}

static void decimals_out_of_range_saturate(void) {
  double value = 1;
  CHECK(number_parse(span_of("-1e999"), &value) && value == -INFINITY);
  CHECK(number_parse(span_of("1e-999"), &value) && value == 0);
  CHECK(!number_parse(span_of("1,5"), &value) && !number_parse(span_of("+-1"), &value));
}

int main(void) {
  RUN(numbers_print_short_and_counts_whole);
  RUN(printed_doubles_read_back);
  RUN(integers_are_exact_or_refused);
  RUN(decimals_out_of_range_saturate);
  return checks_done();
}
