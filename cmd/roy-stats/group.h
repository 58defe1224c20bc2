// The results that one set of answers is about, and the stopping rules that watch them.
#ifndef ROY_STATS_GROUP_H
#define ROY_STATS_GROUP_H

#include "faults.h"
#include "observe.h"
#include "quantiles.h"
#include "stats/mean.h"
#include "why/table.h"

// The counts at which a pred's --width rule ended, while the group went on for its other preds.
typedef struct {
  uint64_t results;
  FaultCounts faults;
} Snapshot;

typedef struct {
  uint64_t yes, no, vacuous, truncated;
} PredCounts;

typedef struct {
  WidthRule rule;
  PredCounts counts; // these two are set when the rule ends
  Snapshot snapshot;
} WidthWatch;

typedef struct {
  PredCounts counts;
  uint64_t last_result; // the last that had this pred, from 1
  char *problem;        // the first that a jq expression raised
  WidthWatch *width;
  ARRAY(uint8_t) outcomes; // an Outcome for each of the jobs, with --why or --compare
} Pred;

typedef struct {
  SequentialTest test;
  PredCounts counts;
  Snapshot snapshot;
  size_t pred;
} ClaimWatch;

typedef struct {
  Moments moments;
  Quantiles quantiles;
  char *problem;
} Average;

// A job, by a hash of its campaign and its id. A campaign of 0 means that it has no identity.
typedef struct {
  uint64_t campaign, id;
} JobName;

// It owns all that it points to.
typedef struct {
  uint64_t results;
  Faults faults;
  ARRAY(Pred) preds; // numbered as in its series
  ClaimWatch *claims;
  Average *averages;
  ARRAY(JobName) jobs; // with --why or --compare
  Table inputs;        // with --why
  bool closed;         // its rules have ended, and it takes no more results
} Group;

// It starts with the errors that could belong to any group. `preds` has the claims' preds.
void group_start(Group *group, const Settings *settings, const Names *preds, const Faults *earlier);
void group_free(Group *group, const Settings *settings);

// Makes room for preds that the series has gained. Earlier results count as lacking them.
void group_extend(Group *group, const Settings *settings, size_t pred_count);

// A result is opened, given its parts, and closed. `job` is NULL for an error that might belong to
// any group. group_add_pred is false if the result has given that pred already.
void group_open_result(Group *group, const Settings *settings, const JobName *job);
bool group_add_pred(Group *group, size_t index, const Batch *batch, const SeenPred *seen);
void group_add_number(Average *average, const Batch *batch, const SeenNumber *seen);
void group_close_result(Group *group, const Settings *settings);

static inline Tally counts_tally(PredCounts counts, uint64_t results) {
  return (Tally){counts.yes, counts.no, results - counts.yes - counts.no};
}

static inline Outcome pred_outcome(const Pred *pred, size_t row) {
  return row < pred->outcomes.count ? (Outcome)pred->outcomes.items[row] : OUTCOME_UNKNOWN;
}

static inline Snapshot group_snapshot(const Group *group) {
  return (Snapshot){group->results, group->faults.counts};
}

#endif
