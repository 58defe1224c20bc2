#include "trace/feed.h"

Feed *feed_begin(Span name, const char *file, const Plan *plan, const TraceSink *sink) {
  Feed *const feed = allocate(1, sizeof *feed);
  feed->name = span_copy(name);
  feed->plan = plan;
  feed->sink = sink;
  feed->batch = allocate(plan->columns.count + 1, sizeof *feed->batch);
  const bool is_planned = plan->query->all_columns;
  const bool has_time = plan->time.name.length && plan_has_column(plan, &plan->time);
  feed->trace =
      (Trace){.name = {feed->name, name.length},
              .file = file,
              .columns = is_planned ? plan->columns.items : plan->query->columns,
              .column_count = is_planned ? plan->columns.count : plan->query->column_count,
              .time_name = has_time ? plan->time.name : span_of("")};
  if (sink->begin)
    sink->begin(sink->context, &feed->trace);
  return feed;
}

void feed_fail(Feed *feed, uint64_t line, const char *message) {
  if (feed->fault)
    return;
  feed->fault = allocate(1, sizeof *feed->fault);
  error_set(feed->fault, "%s", message);
  if (line)
    error_locate(feed->fault, feed->trace.file, line);
  else if (!span_starts_with(span_of(message), feed->trace.file))
    error_prefix(feed->fault, "%s: ", feed->trace.file);
}

static void fail_backwards(Feed *feed, Time time, uint64_t line) {
  const TimeStyle style = feed->trace.time_style;
  Buffer message = {0};
  buffer_add_text(&message, "time goes backwards, from ");
  time_add_text(&message, feed->last_time, style);
  buffer_add_text(&message, " to ");
  time_add_text(&message, time, style);
  if (style == TIME_CLOCK && feed->last_time - time > TIME_UNIT * 12 * 3600)
    buffer_add_text(&message, "; times that pass midnight need their date");
  feed_fail(feed, line, buffer_string(&message));
  buffer_free(&message);
}

// Returns how many rows come before time goes backwards.
static size_t check_order(Feed *feed, const Time *times, const uint64_t *lines, size_t count) {
  Time last = feed->has_time ? feed->last_time : TIME_UNKNOWN;
  size_t row = 0;
  for (; row < count; row++)
    if (times[row] >= last)
      last = times[row];
    else if (times[row] != TIME_UNKNOWN)
      break;
  feed->last_time = last;
  feed->has_time = last != TIME_UNKNOWN;
  if (row < count)
    fail_backwards(feed, times[row], lines[row]);
  return row;
}

static bool check_style(Feed *feed, const Segment *segment, uint64_t line) {
  static const char *const styles[] = {"a number", "a clock time", "a date"};
  if (!segment->has_style)
    return true;
  if (!feed->has_time)
    feed->trace.time_style = segment->style;
  if (feed->trace.time_style == segment->style)
    return true;
  Error fault;
  error_set(&fault, "the time is %s here, but %s in the rows before", styles[segment->style],
            styles[feed->trace.time_style]);
  feed_fail(feed, line, fault.message);
  return false;
}

static bool pass_batch(Feed *feed, const Chunk *chunk, size_t first, size_t count, Error *error) {
  static const double zeros[MAX_BATCH_ROWS];
  const Plan *const plan = feed->plan;
  for (size_t i = 0; i < plan->columns.count; i++) {
    const FieldValues *const values = &chunk->values[i];
    feed->batch[i] = (Values){values->numbers ? values->numbers + first : NULL,
                              values->texts ? values->texts + first : NULL};
  }
  Rows rows = {count, feed->batch, chunk->times + first, .lines = chunk->lines + first};
  for (int axis = 0; axis < AXES; axis++)
    rows.axes[axis] =
        plan->axes[axis] == NO_SOURCE ? zeros : chunk->values[plan->axes[axis]].numbers + first;
  const bool passed = feed->sink->rows(feed->sink->context, &feed->trace, &rows, error);
  feed->trace.rows += count;
  return passed;
}

static bool pass_rows(Feed *feed, Chunk *chunk, const Segment *segment, uint64_t lines_before,
                      Error *error) {
  const size_t end = segment->first + segment->count;
  for (size_t first = segment->first; first < end && !feed->fault; first += MAX_BATCH_ROWS) {
    size_t count = end - first < MAX_BATCH_ROWS ? end - first : MAX_BATCH_ROWS;
    for (size_t i = 0; i < count; i++)
      chunk->lines[first + i] += lines_before;
    for (size_t i = 0; feed->plan->counts_rows && i < count; i++)
      chunk->times[first + i] = (Time)(feed->trace.rows + i) * TIME_UNIT;
    count = check_order(feed, chunk->times + first, chunk->lines + first, count);
    if (count && !pass_batch(feed, chunk, first, count, error))
      return false;
  }
  return true;
}

bool feed_segment(Feed *feed, Chunk *chunk, Segment *segment, uint64_t lines_before, Error *error) {
  const uint64_t first_line = segment->count ? chunk->lines[segment->first] : segment->line;
  if (feed->fault || !check_style(feed, segment, lines_before + first_line))
    return true;
  if (feed->plan->query->settings->missing != MISSING_ERROR)
    gaps_close(&feed->gaps, chunk, segment);
  if (!pass_rows(feed, chunk, segment, lines_before, error))
    return false;
  gaps_keep(&feed->gaps);
  if (segment->fault)
    feed_fail(feed, lines_before + segment->line, segment->fault);
  return true;
}

// A key that no JSON row has is an unknown column, whatever --missing says.
static void check_not_empty(Feed *feed) {
  const Field *const unseen = gaps_never_seen(&feed->gaps, feed->plan);
  Error fault;
  if (unseen && !plan_has_column(feed->plan, unseen))
    plan_explain_absence(feed->plan, unseen, &fault);
  else if (feed->trace.rows)
    return;
  else if (unseen)
    error_set(&fault, "no row has a value for \"%.*s\"", SPAN_ARGS(unseen->name));
  else
    error_set(&fault, feed->gaps.fields ? "every row lacks a value" : "the trace has no rows");
  feed_fail(feed, 0, fault.message);
}

bool feed_end(Feed *feed, Error *error) {
  if (feed->ended)
    return true;
  check_not_empty(feed);
  feed->ended = true;
  return feed->sink->end(feed->sink->context, &feed->trace, feed->fault, error);
}

void feed_free(Feed *feed) {
  if (!feed->ended && feed->sink->abandon)
    feed->sink->abandon(feed->sink->context, &feed->trace);
  gaps_free(&feed->gaps);
  free(feed->fault);
  free(feed->batch);
  free(feed->name);
  free(feed);
}
