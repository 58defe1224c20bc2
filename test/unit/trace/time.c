#include "trace/time.h"
#include "check.h"
#include "core/memory.h"
#include "core/random.h"

#include <time.h>

static Time parsed(const char *text) {
  Time time = 0;
  TimeStyle style;
  Error error;
  return time_parse(span_of(text), DATES_UNKNOWN, &time, &style, &error) ? time : TIME_UNKNOWN;
}

static void sums_are_exact(void) {
  CHECK(parsed("0.1") + parsed("0.3") == parsed("0.4"));
  CHECK(parsed("1700000000000000001") - parsed("1.7e18") == TIME_UNIT);
  CHECK(parsed("1700000000.000000001") - parsed("1700000000") == parsed("1e-9"));
  CHECK(parsed("18446744073709551615") == (Time)UINT64_MAX * TIME_UNIT);
  CHECK(parsed("-.5") == -TIME_UNIT / 2);
  CHECK(parsed("1.5e-18") == 2);
  CHECK(parsed("1e-99999999999999999999") == 0);
  CHECK(parsed("0e99999999999999999999") == 0);
}

static void spellings_agree(void) {
  // From `date -u -d 2024-03-25T14:30:05 +%s`.
  const Time moment = 1711377005 * TIME_UNIT;
  const char *const spellings[] = {
      "2024-03-25T14:30:05Z",      "2024-03-25 14:30:05",       "2024-03-25t20:00:05+05:30",
      "2024-03-25T09:30:05-0500",  "2024-03-25 15:30:05 +01",   "20240325T143005Z",
      "2024/03/25 14:30:05 UTC",   "25.03.2024 14:30:05",       "25/03/2024 14:30:05",
      "3/25/2024 2:30:05 PM",      "25 Mar 2024 14:30:05",      "25-MAR-24 14:30:05",
      "March 25, 2024, 2:30:05pm", "2024-03-25T14:30:05,000000"};
  for (size_t i = 0; i < LENGTH(spellings); i++)
    CHECKF(parsed(spellings[i]) == moment, "%s", spellings[i]);
  CHECK(parsed("2024-03-25T24:00:00") == parsed("2024-03-26"));
  CHECK(parsed("12:00:01 AM") == TIME_UNIT);
  CHECK(parsed("100:00:00.25") == parsed("360000.25"));
  CHECK(parsed("1:02") == parsed("3720"));
  CHECK(parsed("1:02.5") == parsed("62.5"));
}

static void nonsense_is_refused(void) {
  const char *const texts[] = {"",
                               "-",
                               ".",
                               "1e",
                               "1..2",
                               "2e19",
                               "inf",
                               "nan",
                               "10:60",
                               "10:00:61",
                               "13:00 PM",
                               "2023-02-29",
                               "2024-13-01",
                               "01/02/2024",
                               "24/03/25",
                               "10:00:00 x",
                               "2024-03-25T25:00",
                               "2024-03-25T10:00+1:2"};
  for (size_t i = 0; i < LENGTH(texts); i++)
    CHECKF(parsed(texts[i]) == TIME_UNKNOWN, "%s", texts[i]);
}

static void dates_agree_with_the_c_library(void) {
  Random random = random_stream(1, 0, 0);
  for (int round = 0; round < 20000; round++) {
    const time_t seconds = (time_t)random_below(&random, 200000000000) - 30000000000;
    struct tm parts;
    char text[64];
    strftime(text, sizeof text, "%FT%TZ", gmtime_r(&seconds, &parts));
    CHECKF(parsed(text) == seconds * TIME_UNIT, "%s", text);
  }
}

static void text_reads_back_and_doubles_are_nearest(void) {
  Random random = random_stream(2, 0, 0);
  Buffer text = {0};
  for (int round = 0; round < 50000; round++) {
    const TimeStyle style = round % 3;
    const Time bits = (Time)(random_bits(&random) >> 5) << 64 | random_bits(&random);
    const Time size = bits >> (random_below(&random, 90) + (style == TIME_NUMBER ? 0 : 30));
    const Time time = round % 2 && style != TIME_CLOCK ? -size : size;
    text.length = 0;
    time_add_text(&text, time, style);
    CHECKF(parsed(buffer_string(&text)) == time, "%s", text.text);
    if (style == TIME_NUMBER)
      CHECKF(time_to_double(time) == strtod(text.text, NULL), "%s", text.text);
  }
  buffer_free(&text);
}

int main(void) {
  RUN(sums_are_exact);
  RUN(spellings_agree);
  RUN(nonsense_is_refused);
  RUN(dates_agree_with_the_c_library);
  RUN(text_reads_back_and_doubles_are_nearest);
  return checks_done();
}
