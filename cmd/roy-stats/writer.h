// The fields that roy-stats's records have in common.
#ifndef ROY_STATS_WRITER_H
#define ROY_STATS_WRITER_H

#include "study.h"
#include "view.h"

#include "core/command.h"
#include "core/records.h"

typedef struct {
  const Study *study;
  Verdicts *verdicts;
  Records records;
  View view;
} Writer;

// One group, with the series that it is part of.
typedef struct {
  const Series *series;
  Group *group;
  Span key; // its --by value as JSON; empty without --by
} Subject;

static inline Subject subject_at(const Series *series, size_t index) {
  return (Subject){series, &series->groups.items[index], series->group_keys.items[index]};
}

// The fields that say whose results these are, and whether all that were planned have come.
void put_subject(Buffer *out, const Settings *settings, Subject subject);

// Opens a record with its kind and those fields.
Buffer *writer_begin(Writer *writer, const char *kind, Subject subject);

// Writes null for NaN.
void put_number_or_null(Buffer *out, const char *key, double value);

// The share of yeses, under the --errors policy; NaN without runs.
double point_estimate(const Settings *settings, Tally tally);

// n, k, errors and p.
void put_tally(Buffer *out, const Settings *settings, Tally tally);

// lo, hi and confidence.
void put_interval(Buffer *out, const Settings *settings, Interval interval);

#endif
