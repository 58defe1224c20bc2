#include "campaign/result.h"

static const Json *if_object(const Json *value) {
  return json_is(value, JSON_OBJECT) ? value : NULL;
}

// Each level is walked once: this runs on every line of every stream.
static void take_envelope(RecordParts *parts, const Json *member) {
  const Span key = member->key;
  if (span_is(key, "input"))
    parts->input = if_object(member);
  else if (span_is(key, "status"))
    parts->status = if_object(member);
  else if (span_is(key, "kind"))
    parts->kind = member;
  else if (span_is(key, "version"))
    parts->version = member;
  else if (span_is(key, "spec"))
    parts->spec = member;
  else if (span_is(key, "campaign"))
    parts->campaign = member;
  else if (span_is(key, "of"))
    parts->of = member;
  else if (span_is(key, "run"))
    parts->run = member;
}

static void take_input(RecordParts *parts, const Json *member) {
  const Span key = member->key;
  if (span_is(key, "experiment_name"))
    parts->experiment = member;
  else if (span_is(key, "id"))
    parts->id = member;
  else if (span_is(key, "seed"))
    parts->seed = member;
  else if (span_is(key, "sample"))
    parts->sample = member;
}

RecordParts record_parts(const Json *record) {
  RecordParts parts = {0};
  if (if_object(record))
    JSON_EACH(member, record)
      take_envelope(&parts, member);
  if (parts.input)
    JSON_EACH(member, parts.input)
      take_input(&parts, member);

  const Json *const failure = if_object(json_get(parts.status, "Error"));
  if (failure && failure->count) {
    parts.error = failure + 1;
    return parts;
  }
  parts.output = if_object(json_get(json_get(parts.status, "Complete"), "output"));
  parts.preds = if_object(json_get(parts.output, "preds"));
  parts.aux = json_get(parts.output, "aux");
  return parts;
}

bool result_check(const RecordParts *parts, Error *error) {
  return parts->preds || parts->error ||
         FAIL(error, "the result's status has neither Complete.output.preds nor an Error");
}
