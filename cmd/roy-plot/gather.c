#include "roy-plot/gather.h"

#include "campaign/result.h"
#include "roy-plot/views/traces.h"

const View *const views[VIEW_COUNT] = {
    &traces_view,    &effects_view,  &means_view, &estimates_view, &regions_view, &sweep_view,
    &witnesses_view, &coverage_view, &paths_view, &timeline_view,  &scatter_view};

typedef struct {
  Traces traces; // first, so that the trace sink's context leads here too
  const Choices *choices;
  int view;
  void *states[VIEW_COUNT];
} Gathering;

// Rows may have a column called "kind", but then they have a time as well.
static bool claims(const Json *first) {
  const Span kind = json_string(json_get(first, "kind"));
  return span_is_among(kind, traces_view.kinds) ||
         (kind.length && !json_get(first, "time") && !json_get(first, "t"));
}

static bool take_record(void *context, const Json *record, const char *file, uint64_t line,
                        Error *error) {
  Gathering *const gathering = context;
  const RecordParts parts = record_parts(record);
  const Span kind = record_is_result(&parts) ? span_of("result") : json_string(parts.kind);
  for (int i = 0; i < VIEW_COUNT; i++)
    if ((gathering->view == VIEW_AUTO || gathering->view == i) &&
        span_is_among(kind, views[i]->kinds) &&
        !views[i]->take(gathering->states[i], gathering->choices, record, error)) {
      error_locate(error, file, line);
      return false;
    }
  return true;
}

static bool read_files(Gathering *gathering, const Texts *files, Error *error) {
  const TraceQuery query = tracks_query(gathering->choices);
  TraceSink sink = tracks_sink(&gathering->traces.tracks, gathering->choices);
  sink.result = take_record;
  sink.claims = claims;
  for (size_t i = 0; i < files->count; i++)
    if (!trace_read_file(files->items[i], &query, &sink, error))
      return false;
  return true;
}

static bool draw_first(const Gathering *gathering, Figure *figure, Error *error) {
  for (int i = 0; i < VIEW_COUNT && figure->charts.count == 0; i++)
    if ((gathering->view == VIEW_AUTO || gathering->view == i) &&
        !views[i]->draw(gathering->states[i], gathering->choices, figure, error))
      return false;
  if (figure->charts.count)
    return true;
  error_set(error, "the input has no %s",
            gathering->view == VIEW_AUTO ? "records that can be plotted"
                                         : views[gathering->view]->name);
  if (gathering->choices->pred)
    error_append(error, " for the pred \"%s\"", gathering->choices->pred);
  return false;
}

bool gather_figure(const Texts *files, int view, const Choices *choices, Figure *figure,
                   Error *error) {
  Gathering gathering = {.choices = choices, .view = view};
  for (size_t i = 0; i < VIEW_COUNT; i++)
    gathering.states[i] =
        views[i] == &traces_view ? &gathering.traces : allocate(1, views[i]->size);
  const bool succeeded =
      read_files(&gathering, files, error) && draw_first(&gathering, figure, error);
  for (size_t i = 0; i < VIEW_COUNT; i++) {
    views[i]->release(gathering.states[i]);
    if (views[i] != &traces_view)
      free(gathering.states[i]);
  }
  return succeeded;
}
