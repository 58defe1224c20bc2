// Finds traces, and the rows at which they break requirements, in records.
#include "campaign/result.h"
#include "roy-plot/views/traces.h"

static void add_violation(Traces *traces, const Choices *choices, Span trace, Span pred,
                          const Json *reason) {
  uint64_t row;
  if ((!choices->pred || span_is(pred, choices->pred)) &&
      json_unsigned(json_get(reason, "row"), &row))
    PUSH(traces->violations,
         (Violation){names_add(&traces->judged, trace), names_add(&traces->preds, pred), row});
}

// Returns whether there were any.
static bool add_violations(Traces *traces, const Choices *choices, Span trace,
                           const RecordParts *parts) {
  const size_t before = traces->violations.count;
  const Json *const reasons = json_get(parts->output, "why");
  JSON_EACH(pred, parts->preds)
    if (pred->type == JSON_FALSE)
      add_violation(traces, choices, trace, pred->key, json_find(reasons, pred->key));
  return traces->violations.count > before;
}

// Passing runs may take only half of the room, so that rare failing ones are not crowded out.
static bool take_run(Traces *traces, const Choices *choices, const RecordParts *parts,
                     Error *error) {
  Buffer name = {0};
  buffer_printf(&name, "%.*s %.*s", SPAN_ARGS(json_string(parts->experiment)),
                SPAN_ARGS(parts->id ? parts->id->text : span_of("")));
  const bool wanted = traces->tracks.count < MOST_TRACKS &&
                      (add_violations(traces, choices, buffer_span(&name), parts) ||
                       traces->passing++ < MOST_TRACKS / 2);
  traces->left_out += !wanted;
  const bool succeeded =
      !wanted || tracks_add_value(&traces->tracks, choices, json_get(parts->aux, "trace"),
                                  buffer_string(&name), error);
  buffer_free(&name);
  return succeeded;
}

static bool take_result(Traces *traces, const Choices *choices, const RecordParts *parts,
                        Error *error) {
  if (!parts->preds)
    return true;
  if (json_get(parts->aux, "trace"))
    return !choices->is_named || take_run(traces, choices, parts, error);
  const Json *const trace = json_get(parts->sample, "trace");
  if (trace && parts->sample->count == 1) {
    names_add(&traces->judged, trace->text);
    add_violations(traces, choices, trace->text, parts);
  }
  return true;
}

bool traces_take_witness(void *state, const Choices *choices, const Json *answer, Error *error) {
  const Json *const witness = json_get(answer, "witness");
  if (!json_is(witness, JSON_ARRAY) || witness->count == 0)
    return true;
  char *const query = span_copy(json_string(json_get(answer, "query")));
  const bool succeeded =
      tracks_add_value(&((Traces *)state)->tracks, choices, witness, query, error);
  free(query);
  return succeeded;
}

// A suite lists its explanations, and a violation is its own.
static void take_explanation(Traces *traces, const Choices *choices, const Json *record,
                             const Json *explanation) {
  const Json *const trace = json_get(explanation, "trace");
  if (trace)
    add_violation(traces, choices, trace->text, json_string(json_get(record, "pred")), explanation);
}

bool traces_take(void *state, const Choices *choices, const Json *record, Error *error) {
  const RecordParts parts = record_parts(record);
  if (record_is_result(&parts))
    return take_result(state, choices, &parts, error);
  if (span_is(json_string(parts.kind), "answer"))
    return !choices->is_named || traces_take_witness(state, choices, record, error);
  const Json *const failures = json_get(record, "failures");
  if (json_is(failures, JSON_ARRAY))
    JSON_EACH(failure, failures)
      take_explanation(state, choices, record, failure);
  take_explanation(state, choices, record, record);
  return true;
}
