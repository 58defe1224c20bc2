#include "writer.h"

#include <math.h>

void put_subject(Buffer *out, const Settings *settings, Subject subject) {
  const Series *const series = subject.series;
  put_raw(out, "experiment", span_of(series->experiment.json));
  put_raw(out, "version", span_of(series->version.json));
  if (strcmp(series->spec.json, "null") != 0)
    put_raw(out, "spec", span_of(series->spec.json));
  if (settings->by.count)
    put_raw(out, "group", subject.key);
  if (series->side != SIDE_NEITHER)
    put_text(out, "file", settings->sides[series->side]);
  if (series->planned) {
    put_unsigned(out, "seen", series->arrived);
    put_unsigned(out, "of", series->planned);
    put_boolean(out, "complete", !series_is_fragment(series));
  }
}

Buffer *writer_begin(Writer *writer, const char *kind, Subject subject) {
  Buffer *const out = record_begin(&writer->records, kind);
  put_subject(out, writer->study->settings, subject);
  return out;
}

void put_number_or_null(Buffer *out, const char *key, double value) {
  if (isnan(value))
    put_null(out, key);
  else
    put_number(out, key, value);
}

double point_estimate(const Settings *settings, Tally tally) {
  const Tally counted = settings_tally(settings, tally);
  const uint64_t known = counted.yes + counted.no;
  return known ? (double)counted.yes / (double)known : NAN;
}

void put_tally(Buffer *out, const Settings *settings, Tally tally) {
  put_unsigned(out, "n", tally.yes + tally.no);
  put_unsigned(out, "k", tally.yes);
  put_unsigned(out, "errors", tally.unknown);
  put_number_or_null(out, "p", point_estimate(settings, tally));
}

void put_interval(Buffer *out, const Settings *settings, Interval interval) {
  put_number(out, "lo", interval.lo);
  put_number(out, "hi", interval.hi);
  put_number(out, "confidence", settings->confidence);
}
