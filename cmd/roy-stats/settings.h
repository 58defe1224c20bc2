// What the command line asks for. All text is borrowed from argv.
#ifndef ROY_STATS_SETTINGS_H
#define ROY_STATS_SETTINGS_H

#include "core/options.h"
#include "stats/sequential.h"
#include "stats/width.h"

// What becomes of a run whose outcome is unknown.
typedef enum { ERRORS_WIDEN, ERRORS_DROP, ERRORS_TRUE, ERRORS_FALSE } ErrorPolicy;
extern const char *const ERROR_POLICIES[];

typedef enum { SIDE_BEFORE, SIDE_AFTER, SIDE_NEITHER } Side;

typedef struct {
  const char *text;
  Span pred;
  ClaimRelation relation;
  double threshold;
} Claim;

typedef struct {
  Span name;
  const char *program;
} Definition;

typedef struct {
  const char *program;
  bool bounded;
  Interval range;
} Measure;

typedef struct {
  Texts operands, preds, only, by, means, ranges, tests;
  double confidence, width; // a width of 0: no such rule
  uint64_t max_runs, jobs;
  int errors, format;
  bool why, compare;

  // Filled by settings_resolve.
  Texts files;
  ARRAY(Claim) claims;
  ARRAY(Definition) definitions;
  ARRAY(Measure) measures;
  const char *sides[2];
  bool sides_are_files;
  bool by_reads_output; // so an errored job might have belonged to any group
  WidthPlan plan;
} Settings;

// Reads the options' texts and checks that they go together. Call settings_free either way.
bool settings_resolve(Settings *settings, Error *error);
void settings_free(Settings *settings);

static inline bool settings_have_rules(const Settings *settings) {
  return settings->width > 0 || settings->claims.count > 0;
}

// The tally that intervals and rules see.
static inline Tally settings_tally(const Settings *settings, Tally tally) {
  switch ((ErrorPolicy)settings->errors) {
  case ERRORS_DROP:
    return (Tally){tally.yes, tally.no, 0};
  case ERRORS_TRUE:
    return (Tally){tally.yes + tally.unknown, tally.no, 0};
  case ERRORS_FALSE:
    return (Tally){tally.yes, tally.no + tally.unknown, 0};
  default:
    return tally;
  }
}

bool claim_parse(const char *text, Claim *claim, Error *error);

#endif
