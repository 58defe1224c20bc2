// Writes coverage and voxel records, and their text view.
#ifndef ROY_COVER_REPORT_H
#define ROY_COVER_REPORT_H

#include "core/command.h"
#include "core/records.h"
#include "roy-cover/settings.h"
#include "trace/coverage.h"

// What a set of coverages was measured on.
typedef struct {
  const Span *trace; // NULL for all traces together
  uint64_t traces, errors;
} Scope;

// It must not move once started.
typedef struct {
  const CoverSettings *settings;
  Verdicts *verdicts;
  Records records;
  size_t name_width, count_width;
  bool needs_heading;
} Report;

void report_start(Report *report, const CoverSettings *settings, Verdicts *verdicts);
bool report_coverages(Report *report, const Coverage *coverages, size_t count, Scope scope,
                      Error *error);
void report_free(Report *report);

#endif
