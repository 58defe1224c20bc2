#include "roy-ltl/judge.h"

#include "campaign/result.h"
#include "core/json_write.h"
#include "core/number.h"
#include "roy-ltl/result.h"

#include <unistd.h>

static bool offer(Judge *judge, Error *error) {
  return judge->offer(judge->context, &judge->findings, error);
}

static void begin_trace(void *context, Trace *trace) {
  Judge *const judge = context;
  Buffer *const news = judge->requirements->settings->follow ? &judge->findings.records : NULL;
  trace->state = judge->spare.count ? judge->spare.items[--judge->spare.count]
                                    : judgement_new(judge->requirements, news);
  judgement_begin(trace->state, trace);
}

static void release_trace(void *context, Trace *trace) {
  Judge *const judge = context;
  if (judge->current == trace->state)
    judge->current = NULL;
  PUSH(judge->spare, trace->state);
}

static bool take_rows(void *context, Trace *trace, const Rows *rows, Error *error) {
  Judge *const judge = context;
  if (judge->current && judge->current != trace->state)
    judgement_rest(judge->current);
  judge->current = trace->state;
  judgement_add(trace->state, rows, &judge->reals);
  judge->findings.rows += rows->count;
  return offer(judge, error);
}

static bool catch_up(void *context, Trace *trace, Error *error) {
  judgement_catch_up(trace->state);
  return offer(context, error);
}

// Traces on standard input may never end.
static bool is_still_wanted(Judge *judge, Error *error) {
  const Json name = {.text = span_of(TRACES_EXPERIMENT)};
  if (!judge->reads_stdin || judge->given ||
      !dismissal_is_posted(&judge->dismissals, dismissal_key(&(RecordParts){.experiment = &name})))
    return true;
  error_set(error, "the reader needs no more results");
  error->reader_gone = true;
  return false;
}

static void pass_on_dismissal(Judge *judge, const RecordParts *parts) {
  const uint64_t key = dismissal_key(parts);
  if (dismissal_is_posted(&judge->dismissals, key))
    dismissal_post(STDIN_FILENO, key);
}

static bool end_trace(void *context, Trace *trace, const Error *fault, Error *error) {
  Judge *const judge = context;
  Findings *const findings = &judge->findings;
  Judgement *const judgement = trace->state;
  if (judgement->failed)
    fault = &judgement->fault;
  if (fault) {
    judgement_catch_up(judgement);
    result_put_fault(&findings->records, trace, fault, judge->given);
    buffer_add(&findings->faults, (Span){fault->message, strlen(fault->message) + 1});
  } else {
    judgement_finish(judgement);
    result_put_verdicts(&findings->records, judgement, judge->given);
    for (size_t i = 0; i < judge->requirements->list.count; i++)
      findings->any_false |= monitor_verdict(judgement->inquiries[i].verdict) == VERDICT_FALSE;
  }
  release_trace(judge, trace);
  return offer(judge, error) && is_still_wanted(judge, error);
}

static bool take_record(void *context, const Json *record, const char *file, uint64_t line,
                        Error *error);

static TraceSink sink_of(Judge *judge) {
  return (TraceSink){judge,
                     begin_trace,
                     take_rows,
                     end_trace,
                     release_trace,
                     take_record,
                     .idle = judge->requirements->settings->follow ? catch_up : NULL};
}

static TraceQuery query_of(const Judge *judge) {
  const Requirements *const requirements = judge->requirements;
  return (TraceQuery){.settings = judge->settings,
                      .columns = requirements->needs.columns.items,
                      .column_count = requirements->needs.columns.count,
                      .needs_time = requirements->timed,
                      .needs_position = requirements->needs.position,
                      .live = requirements->settings->follow};
}

static bool judge_result(Judge *judge, const Json *record, const Json *trace, const char *file,
                         uint64_t line, Error *error) {
  const TraceQuery query = query_of(judge);
  const TraceSink sink = sink_of(judge);
  judge->place.length = 0;
  buffer_add_text(&judge->place, file);
  buffer_add_char(&judge->place, ':');
  buffer_add_unsigned(&judge->place, line);
  judge->given = record;
  const bool read = trace_read_value(trace, buffer_string(&judge->place), &query, &sink, error);
  judge->given = NULL;
  return read;
}

static bool check_record(const Judge *judge, const RecordParts *parts, Error *error) {
  if (record_is_result(parts))
    return result_check(parts, error) &&
           result_check_names(judge->requirements, parts->output, error);
  return (parts->kind && !span_is(json_string(parts->kind), "result")) ||
         FAIL(error, "not a result, like the records before it");
}

// Error results, and other commands' records, go on as they are.
static bool take_record(void *context, const Json *record, const char *file, uint64_t line,
                        Error *error) {
  Judge *const judge = context;
  const RecordParts parts = record_parts(record);
  if (!check_record(judge, &parts, error)) {
    error_locate(error, file, line);
    return false;
  }
  if (judge->reads_stdin && parts.preds)
    pass_on_dismissal(judge, &parts);
  if (record_is_result(&parts) && parts.preds)
    return judge_result(judge, record, json_get(parts.aux, "trace"), file, line, error);
  judge->findings.any_undecided |= parts.error != NULL;
  buffer_add(&judge->findings.records, record->text);
  buffer_add_char(&judge->findings.records, '\n');
  return offer(judge, error);
}

bool judge_file(Judge *judge, const char *path, Error *error) {
  const TraceQuery query = query_of(judge);
  const TraceSink sink = sink_of(judge);
  judge->reads_stdin = strcmp(path, "-") == 0;
  return trace_read_file(path, &query, &sink, error);
}

void judge_free(Judge *judge) {
  for (size_t i = 0; i < judge->spare.count; i++)
    judgement_free(judge->spare.items[i]);
  free(judge->spare.items);
  free(judge->reals.items);
  buffer_free(&judge->place);
  buffer_free(&judge->findings.records);
  buffer_free(&judge->findings.faults);
}
