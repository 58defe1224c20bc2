// Everything learnt from the input. Results of one experiment, version and input specification form
// a series. Several campaigns may feed a series, and --by splits it into groups.
#ifndef ROY_STATS_STUDY_H
#define ROY_STATS_STUDY_H

#include "group.h"
#include "ledger.h"

enum { MAX_CAMPAIGNS = 100000, MAX_GROUPS = 100000, MAX_ESTIMATES = 1000000 };

// A value from the results, both as JSON and as a person would type it.
typedef struct {
  char *json, *plain;
} Label;

typedef struct {
  Label experiment, version, spec;
  Side side; // of its file, when two are compared
  Names preds;
  Names group_keys; // JSON; empty without --by
  ARRAY(Group) groups;
  size_t open_groups;
  Faults unplaced; // errors that might belong to any group
  uint64_t taken;  // results, up to --max-runs

  // Over its campaigns that have a planned count; set by study_finish.
  uint64_t planned, arrived;
} Series;

typedef struct {
  size_t series;
  Label seed;
  uint64_t hash; // of the seed; 0 when there is none
  Ledger ids;
  uint64_t seen, planned;
  uint64_t dismissal_key;
} Campaign;

// Set `settings` and leave the rest zero.
typedef struct {
  const Settings *settings;
  Side side; // of the file being read
  Names series_keys, campaign_keys, fault_kinds;
  ARRAY(Series) series;
  ARRAY(Campaign) campaigns;
  size_t last_campaign;
  size_t group_count, open_groups, estimate_count;
  uint64_t results, completed, other_records;
  Buffer key;
  ARRAY(size_t) pred_numbers; // of the result in hand
} Study;

bool study_add(Study *study, const Batch *batch, const Observation *seen, Error *error);

// Whether no further result of the last one's campaign could change an answer.
bool study_has_settled_last(const Study *study);

// Whether every group so far has its answers, and every experiment that takes turns has been seen.
bool study_has_enough(const Study *study);

void study_finish(Study *study);
void study_free(Study *study);

static inline bool series_is_fragment(const Series *series) {
  return series->arrived < series->planned;
}

#endif
