#include "roy-plot/tracks.h"

#include <math.h>

TraceQuery tracks_query(const Choices *choices) {
  return (TraceQuery){.settings = &choices->trace, .all_columns = true};
}

static void begin(void *context, Trace *trace) {
  Tracks *const tracks = context;
  trace->state = NULL;
  if (tracks->count++ >= MOST_TRACKS)
    return;
  Track *const track = allocate(1, sizeof *track);
  track->name = span_copy(trace->name);
  PUSH(tracks->items, track);
  trace->state = track;
}

// Dates and epoch times would make unreadable tics, and lose digits as doubles.
static void choose_origin(Tracks *tracks, const Trace *trace, Time first) {
  const bool has_time = first != TIME_UNKNOWN && trace->time_name.length;
  const bool is_far =
      has_time && (trace->time_style != TIME_NUMBER || fabs(time_to_double(first)) > 1e8);
  ((Track *)trace->state)->origin = is_far ? first : 0;
  if (tracks->time_label.length)
    return;
  buffer_add(&tracks->time_label, !has_time                          ? span_of("row")
                                  : trace->time_style == TIME_NUMBER ? trace->time_name
                                                                     : span_of("seconds"));
  buffer_add_text(&tracks->time_label, is_far ? " since the first row" : "");
}

static bool is_wanted(const Choices *choices, Span column) {
  for (size_t i = 0; i < choices->y.count; i++)
    if (span_is(column, choices->y.items[i]))
      return true;
  return choices->y.count == 0 || span_is(column, "event") ||
         (choices->x && span_is(column, choices->x));
}

static bool take_rows(void *context, Trace *trace, const Rows *rows, Error *error) {
  (void)error;
  Tracks *const tracks = context;
  Track *const track = trace->state;
  if (!track)
    return true;
  const size_t first = track->times.count;
  if (first == 0)
    choose_origin(tracks, trace, rows->times[0]);
  for (size_t row = 0; row < rows->count; row++)
    PUSH(track->times, rows->times[row] == TIME_UNKNOWN
                           ? (double)(first + row)
                           : time_to_double(rows->times[row] - track->origin));
  for (size_t column = 0; column < trace->column_count; column++) {
    Field *const field = fields_get(&track->columns, trace->columns[column].name);
    const Values *const values = &rows->columns[column];
    if (is_wanted(tracks->choices, trace->columns[column].name))
      for (size_t row = 0; row < rows->count; row++)
        field_set(field, first + row, values->numbers[row], values->texts[row]);
  }
  return true;
}

static bool end(void *context, Trace *trace, const Error *fault, Error *error) {
  (void)context;
  (void)trace;
  return !fault || FAIL(error, "%s", fault->message);
}

// The tracks own every trace's state.
static void abandon(void *context, Trace *trace) {
  (void)context;
  (void)trace;
}

TraceSink tracks_sink(Tracks *tracks, const Choices *choices) {
  tracks->choices = choices;
  return (TraceSink){tracks, begin, take_rows, end, abandon};
}

bool tracks_add_value(Tracks *tracks, const Choices *choices, const Json *value, const char *name,
                      Error *error) {
  const TraceQuery query = tracks_query(choices);
  const TraceSink sink = tracks_sink(tracks, choices);
  const size_t place = tracks->items.count;
  if (!trace_read_value(value, name, &query, &sink, error))
    return false;
  if (place < tracks->items.count) {
    free(tracks->items.items[place]->name);
    tracks->items.items[place]->name = span_copy(span_of(name));
  }
  return true;
}

void tracks_free(Tracks *tracks) {
  for (size_t i = 0; i < tracks->items.count; i++) {
    Track *const track = tracks->items.items[i];
    free(track->name);
    free(track->times.items);
    fields_free(&track->columns);
    free(track);
  }
  free(tracks->items.items);
  buffer_free(&tracks->time_label);
}
