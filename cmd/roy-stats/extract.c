#include "extract.h"

#include "core/json_write.h"
#include "core/number.h"

#include <math.h>

typedef struct {
  const Parsed *parsed;
  Observation *seen;
} Line;

// Everything that this file reads from a result must be listed here.
void extract_want(void *context, const Parsed *parsed, JsonList *wanted) {
  const Observer *const observer = context;
  const RecordParts *const parts = &parsed->parts;
  const Json *const fields[] = {parts->experiment,
                                parts->version,
                                parts->spec,
                                parts->campaign,
                                parts->of,
                                parts->id,
                                parts->preds,
                                json_get(parts->output, "flags"),
                                observer->settings->why ? parts->sample : NULL};
  for (size_t i = 0; i < LENGTH(fields); i++)
    PUSH(*wanted, fields[i]);
  const Expressions lists[] = {observer->definitions, observer->by, observer->measures};
  for (size_t list = 0; list < LENGTH(lists); list++)
    for (size_t i = 0; i < lists[list].count; i++)
      expression_want(lists[list].items[i], parsed, wanted);
}

static Piece keep(Batch *batch, Span text) {
  const Piece piece = {batch->text.length, text.length};
  buffer_add(&batch->text, text);
  return piece;
}

// Byte 0xFF is in no JSON text, so it parts the fields unambiguously.
static Piece campaign_key(Batch *batch, const RecordParts *parts) {
  const Json *const fields[] = {parts->experiment, parts->version, parts->spec, parts->campaign};
  const size_t start = batch->text.length;
  for (size_t i = 0; i < LENGTH(fields); i++) {
    if (fields[i]) {
      if (fields[i]->size == 1)
        buffer_add(&batch->text, fields[i]->text);
      else
        put_json(&batch->text, NULL, fields[i]);
      buffer_add_char(&batch->text, (char)fields[i]->type);
    }
    buffer_add_char(&batch->text, '\xFF');
  }
  return (Piece){start, batch->text.length - start};
}

// One text for each value: 1, 1.0 and 1e0 are one group, and a 64-bit integer keeps its digits.
static void put_canonical(Buffer *out, const Json *value) {
  int64_t integer;
  uint64_t large;
  double number;
  if (value->type == JSON_STRING)
    put_string(out, NULL, value->text);
  else if (json_integer(value, &integer))
    put_integer(out, NULL, integer);
  else if (json_unsigned(value, &large))
    put_unsigned(out, NULL, large);
  else if (json_number(value, &number))
    put_number(out, NULL, number);
  else
    put_raw(out, NULL, value->text);
}

static bool observe_group(Observer *observer, const Line *line, Error *error) {
  if (line->seen->errored && observer->settings->by_reads_output) {
    line->seen->unplaced = true;
    return true;
  }
  Buffer *const key = &observer->spare;
  key->length = 0;
  if (observer->by.count > 1)
    put_array(key, NULL);
  for (size_t i = 0; i < observer->by.count; i++) {
    Json value;
    const Yield yield = expression_run(observer->by.items[i], line->parsed, &value);
    if (yield == YIELD_RAISED && line->seen->errored) {
      line->seen->unplaced = true;
      return true;
    }
    if (yield != YIELD_VALUE)
      return FAIL(error, "--by \"%s\": %.*s", observer->settings->by.items[i],
                  SPAN_ARGS(value.text));
    put_canonical(key, &value);
  }
  if (observer->by.count > 1)
    end_array(key);
  line->seen->group = keep(&observer->batch, buffer_span(key));
  return true;
}

static bool is_wanted(const Settings *settings, Span name) {
  for (size_t i = 0; i < settings->definitions.count; i++)
    if (span_equal(settings->definitions.items[i].name, name))
      return false;
  for (size_t i = 0; i < settings->only.count; i++)
    if (span_is(name, settings->only.items[i]))
      return true;
  for (size_t i = 0; i < settings->claims.count; i++)
    if (span_equal(settings->claims.items[i].pred, name))
      return true;
  return settings->only.count == 0;
}

static Outcome outcome_of(const Json *value) {
  if (!json_is_boolean(value))
    return OUTCOME_UNKNOWN;
  return value->type == JSON_TRUE ? OUTCOME_YES : OUTCOME_NO;
}

static void read_flags(SeenPred *pred, const Json *flags) {
  if (!json_is(flags, JSON_ARRAY) || pred->outcome != OUTCOME_YES)
    return;
  JSON_EACH(flag, flags) {
    pred->vacuous |= span_is(json_string(flag), "vacuous");
    pred->truncated |= span_is(json_string(flag), "truncated");
  }
}

static bool observe_own_preds(Observer *observer, const Line *line, Error *error) {
  const Json *const flags = json_get(line->parsed->parts.output, "flags");
  JSON_EACH(value, line->parsed->parts.preds) {
    if (!is_wanted(observer->settings, value->key))
      continue;
    if (!json_is_boolean(value) && value->type != JSON_NULL)
      return FAIL(error, "pred \"%.*s\" is %s, not true or false", SPAN_ARGS(value->key),
                  json_type_name(value));
    SeenPred pred = {.name = keep(&observer->batch, value->key), .outcome = outcome_of(value)};
    read_flags(&pred, json_find(flags, value->key));
    PUSH(observer->batch.preds, pred);
  }
  return true;
}

static bool observe_defined_preds(Observer *observer, const Line *line, Error *error) {
  for (size_t i = 0; i < observer->definitions.count; i++) {
    const Span name = observer->settings->definitions.items[i].name;
    Json value;
    const Yield yield = expression_run(observer->definitions.items[i], line->parsed, &value);
    if (yield == YIELD_SEVERAL)
      return FAIL(error, "--pred %.*s: %.*s", SPAN_ARGS(name), SPAN_ARGS(value.text));
    if (yield == YIELD_VALUE && !json_is_boolean(&value) && value.type != JSON_NULL)
      return FAIL(error, "--pred %.*s gives %s, not true or false", SPAN_ARGS(name),
                  json_type_name(&value));
    SeenPred pred = {.name = keep(&observer->batch, name), .outcome = outcome_of(&value)};
    if (yield == YIELD_RAISED)
      pred.problem = keep(&observer->batch, value.text);
    PUSH(observer->batch.preds, pred);
  }
  return true;
}

static bool observe_number(Observer *observer, const Line *line, size_t index, Error *error) {
  const Measure *const measure = &observer->settings->measures.items[index];
  Json value;
  const Yield yield = expression_run(observer->measures.items[index], line->parsed, &value);
  if (yield == YIELD_SEVERAL)
    return FAIL(error, "--mean \"%s\": %.*s", measure->program, SPAN_ARGS(value.text));
  SeenNumber number = {.value = NAN};
  if (yield == YIELD_RAISED)
    number.problem = keep(&observer->batch, value.text);
  else if (value.type != JSON_NULL && !json_number(&value, &number.value))
    return FAIL(error, "--mean \"%s\" gives %s, not a number", measure->program,
                json_type_name(&value));
  if (measure->bounded && (number.value < measure->range.lo || number.value > measure->range.hi))
    return FAIL(error, "--mean \"%s\" gives %.*s, which is outside --range %s", measure->program,
                SPAN_ARGS(value.text), observer->settings->ranges.items[index]);
  if (isinf(number.value))
    number = (SeenNumber){NAN, keep(&observer->batch, span_of("it is infinite"))};
  PUSH(observer->batch.numbers, number);
  return true;
}

static void observe_inputs(Observer *observer, const Json *sample) {
  if (!json_is(sample, JSON_OBJECT))
    return;
  JSON_EACH(value, sample) {
    SeenInput input = {.name = keep(&observer->batch, value->key)};
    if (value->type != JSON_NUMBER || !number_parse(value->text, &input.number) ||
        !isfinite(input.number)) {
      observer->spare.length = 0;
      put_json(&observer->spare, NULL, value);
      input.number = NAN;
      input.level = keep(&observer->batch, buffer_span(&observer->spare));
    }
    PUSH(observer->batch.inputs, input);
  }
}

static bool observe_output(Observer *observer, const Line *line, Error *error) {
  if (!observe_own_preds(observer, line, error) || !observe_defined_preds(observer, line, error))
    return false;
  for (size_t i = 0; i < observer->measures.count; i++)
    if (!observe_number(observer, line, i, error))
      return false;
  return true;
}

// Tools that hold numbers as doubles are apt to write them as strings, so these count too.
static bool observe_identity(const RecordParts *parts, Observation *seen, Error *error) {
  const bool has_id = parts->id && parts->id->type != JSON_NULL;
  const bool has_planned = parts->of && parts->of->type != JSON_NULL;
  if (has_id && !unsigned_parse(parts->id->text, &seen->id))
    return FAIL(error, "the job's \"id\" must be a whole number from 0, or null");
  if (has_planned && !unsigned_parse(parts->of->text, &seen->planned))
    return FAIL(error, "\"of\" must be the planned count, or null");
  seen->has_id = has_id;
  seen->has_planned = has_planned;
  seen->endless = json_is(parts->of, JSON_NULL);
  return true;
}

static bool observe_result(Observer *observer, const Line *line, Error *error) {
  Batch *const batch = &observer->batch;
  const RecordParts *const parts = &line->parsed->parts;
  Observation *const seen = line->seen;
  seen->campaign = campaign_key(batch, parts);
  if (!observe_identity(parts, seen, error))
    return false;
  seen->errored = parts->error != NULL;
  seen->first_pred = batch->preds.count;
  seen->first_number = batch->numbers.count;
  seen->first_input = batch->inputs.count;
  if (parts->error)
    seen->error_kind = keep(batch, parts->error->key);
  else if (!observe_output(observer, line, error))
    return false;
  if (observer->settings->why)
    observe_inputs(observer, parts->sample);
  seen->pred_count = batch->preds.count - seen->first_pred;
  seen->input_count = batch->inputs.count - seen->first_input;
  return observer->by.count == 0 || observe_group(observer, line, error);
}

bool extract_result(Observer *observer, const Parsed *parsed, Span text, Error *error) {
  Batch *const batch = &observer->batch;
  RESERVE(batch->results, batch->results.count + 1);
  const Line line = {parsed, &batch->results.items[batch->results.count]};
  *line.seen = (Observation){.line = text, .line_number = batch->lines};
  if (!observe_result(observer, &line, error))
    return false;
  batch->results.count++;
  return true;
}
