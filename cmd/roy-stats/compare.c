#include "compare.h"

// Pairing leaves out the jobs that only one side ran, so it must keep most of the smaller side.
static const double LEAST_PAIRED_SHARE = 0.9;

typedef struct {
  JobName job;
  size_t row;
} NamedRow;

typedef struct {
  size_t rows[2];
} RowPair;

typedef ARRAY(RowPair) RowPairs;

static int by_job(const void *a, const void *b) {
  const JobName first = ((const NamedRow *)a)->job, second = ((const NamedRow *)b)->job;
  if (first.campaign != second.campaign)
    return first.campaign < second.campaign ? -1 : 1;
  return (first.id > second.id) - (first.id < second.id);
}

static NamedRow *rows_by_job(const Group *group) {
  NamedRow *const rows = allocate(group->jobs.count, sizeof *rows);
  bool sorted = true;
  for (size_t row = 0; row < group->jobs.count; row++) {
    rows[row] = (NamedRow){group->jobs.items[row], row};
    sorted &= row == 0 || by_job(&rows[row - 1], &rows[row]) <= 0;
  }
  if (!sorted)
    qsort(rows, group->jobs.count, sizeof *rows, by_job);
  return rows;
}

// Where a job can change its group between the sides, those that stayed are no fair sample.
static bool may_pair(const Settings *settings, const Match *match) {
  const bool same_spec =
      strcmp(match->sides[0].series->spec.json, match->sides[1].series->spec.json) == 0;
  return settings->by.count == 0 || (same_spec && !settings->by_reads_output);
}

// Empty if the sides are to be taken as independent.
static RowPairs pair_rows(const Match *match) {
  const Group *const before = match->sides[0].group, *const after = match->sides[1].group;
  NamedRow *const left = rows_by_job(before), *const right = rows_by_job(after);
  RowPairs pairs = {0};
  for (size_t i = 0, j = 0; i < before->jobs.count && j < after->jobs.count;) {
    const int order = by_job(&left[i], &right[j]);
    if (order == 0 && left[i].job.campaign)
      PUSH(pairs, (RowPair){{left[i].row, right[j].row}});
    i += order <= 0;
    j += order >= 0;
  }
  free(left);
  free(right);
  const uint64_t smaller = before->results < after->results ? before->results : after->results;
  if ((double)pairs.count < LEAST_PAIRED_SHARE * (double)smaller)
    pairs.count = 0;
  return pairs;
}

// A side that never has the pred has no outcome for any job.
static const Pred *pred_named(Subject subject, Span name) {
  static const Pred absent = {0};
  const size_t index = names_find(&subject.series->preds, name);
  return index == NAME_ABSENT ? &absent : &subject.group->preds.items[index];
}

static Outcome counted_outcome(const Settings *settings, Outcome outcome) {
  if (outcome != OUTCOME_UNKNOWN)
    return outcome;
  if (settings->errors == ERRORS_TRUE)
    return OUTCOME_YES;
  return settings->errors == ERRORS_FALSE ? OUTCOME_NO : OUTCOME_UNKNOWN;
}

typedef struct {
  Tally tallies[2];
  Pairs pairs;
  Interval interval;
} Change;

static Change paired_change(const Settings *settings, const Pred *const preds[2],
                            const RowPairs *rows) {
  Change change = {0};
  for (size_t i = 0; i < rows->count; i++) {
    const Outcome before = pred_outcome(preds[0], rows->items[i].rows[0]);
    const Outcome after = pred_outcome(preds[1], rows->items[i].rows[1]);
    const bool unknown = before == OUTCOME_UNKNOWN || after == OUTCOME_UNKNOWN;
    const bool dropped = unknown && settings->errors == ERRORS_DROP;
    tally_add(&change.tallies[0], dropped ? OUTCOME_UNKNOWN : before);
    tally_add(&change.tallies[1], dropped ? OUTCOME_UNKNOWN : after);
    change.pairs.count[counted_outcome(settings, before)][counted_outcome(settings, after)] +=
        !dropped;
  }
  change.interval = difference_paired(&change.pairs, settings->confidence);
  return change;
}

static Change independent_change(const Settings *settings, const Pred *const preds[2],
                                 const Match *match) {
  Change change = {0};
  for (size_t side = 0; side < 2; side++)
    change.tallies[side] = counts_tally(preds[side]->counts, match->sides[side].group->results);
  change.interval =
      difference_independent(settings_tally(settings, change.tallies[0]),
                             settings_tally(settings, change.tallies[1]), settings->confidence);
  return change;
}

static void put_side(Buffer *out, const Settings *settings, const Match *match, Side side,
                     Tally tally) {
  put_object(out, side == SIDE_BEFORE ? "before" : "after");
  put_text(out, "name", settings->sides[side]);
  put_subject(out, settings, match->sides[side]);
  put_tally(out, settings, tally);
  end_object(out);
}

static bool write_comparison(Writer *writer, const Match *match, const RowPairs *rows, Span name,
                             Error *error) {
  const Settings *const settings = writer->study->settings;
  const Pred *const preds[] = {pred_named(match->sides[0], name),
                               pred_named(match->sides[1], name)};
  const Change change = rows->count ? paired_change(settings, preds, rows)
                                    : independent_change(settings, preds, match);
  const bool higher = change.interval.lo > 0, lower = change.interval.hi < 0;
  Buffer *const out = record_begin(&writer->records, "comparison");
  put_raw(out, "experiment", span_of(match->sides[SIDE_AFTER].series->experiment.json));
  if (settings->by.count && span_equal(match->sides[0].key, match->sides[1].key))
    put_raw(out, "group", match->sides[0].key);
  put_string(out, "pred", name);
  put_text(out, "verdict", higher ? "higher" : lower ? "lower" : "undecided");
  put_number_or_null(out, "difference",
                     point_estimate(settings, change.tallies[SIDE_AFTER]) -
                         point_estimate(settings, change.tallies[SIDE_BEFORE]));
  put_interval(out, settings, change.interval);
  put_boolean(out, "paired", rows->count > 0);
  if (rows->count) {
    put_unsigned(out, "pairs", rows->count);
    put_unsigned(out, "became_true", change.pairs.count[OUTCOME_NO][OUTCOME_YES]);
    put_unsigned(out, "became_false", change.pairs.count[OUTCOME_YES][OUTCOME_NO]);
  }
  put_side(out, settings, match, SIDE_BEFORE, change.tallies[SIDE_BEFORE]);
  put_side(out, settings, match, SIDE_AFTER, change.tallies[SIDE_AFTER]);
  verdicts_add(writer->verdicts, higher || lower ? VERDICT_TRUE : VERDICT_UNDECIDED);
  return record_end(&writer->records, error);
}

bool write_comparisons(Writer *writer, const Match *match, Error *error) {
  const Names *const before = &match->sides[0].series->preds;
  const Names *const after = &match->sides[1].series->preds;
  const RowPairs rows = may_pair(writer->study->settings, match) ? pair_rows(match) : (RowPairs){0};
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < before->count; i++)
    succeeded = write_comparison(writer, match, &rows, before->items[i], error);
  for (size_t i = 0; succeeded && i < after->count; i++)
    if (names_find(before, after->items[i]) == NAME_ABSENT)
      succeeded = write_comparison(writer, match, &rows, after->items[i], error);
  free(rows.items);
  return succeeded;
}
