#include "reply.h"

typedef struct {
  const Json *prob, *logprob, *event, *dist, *state;
} StepFields;

// A null field counts as absent.
static StepFields find_fields(const Json *step) {
  StepFields fields = {0};
  JSON_EACH(field, step) {
    if (field->type == JSON_NULL)
      continue;
    if (span_is(field->key, "prob"))
      fields.prob = field;
    else if (span_is(field->key, "logprob"))
      fields.logprob = field;
    else if (span_is(field->key, "event"))
      fields.event = field;
    else if (span_is(field->key, "dist"))
      fields.dist = field;
    else if (span_is(field->key, "state"))
      fields.state = field;
  }
  return fields;
}

static bool read_number(const Json *field, double *number, Error *error) {
  if (!json_number(field, number))
    return FAIL(error, "\"%.*s\" is %s, not a number", SPAN_ARGS(field->key),
                json_type_name(field));
  if (isnan(*number))
    return FAIL(error, "\"%.*s\" is NaN", SPAN_ARGS(field->key));
  return true;
}

static bool read_logprob(const StepFields *fields, double *logprob, Error *error) {
  if (!fields->prob && !fields->logprob)
    return FAIL(error, "no \"prob\" or \"logprob\"");
  double prob = 0;
  if (fields->prob && !read_number(fields->prob, &prob, error))
    return false;
  if (prob < 0)
    return FAIL(error, "\"prob\" is negative (%g)", prob);
  if (fields->logprob)
    return read_number(fields->logprob, logprob, error);
  *logprob = log(prob);
  return true;
}

static bool read_fields(const StepFields *fields, Step *step, Error *error) {
  step->dist = NAN;
  if (!read_logprob(fields, &step->logprob, error))
    return false;
  if (!json_is_boolean(fields->event))
    return FAIL(error, "\"event\" is %s, not true or false", json_type_name(fields->event));
  if (fields->state && fields->state->type != JSON_OBJECT)
    return FAIL(error, "\"state\" is %s, not an object", json_type_name(fields->state));
  return !fields->dist || read_number(fields->dist, &step->dist, error);
}

static bool add_step(const Json *value, bool trace, Run *run, Error *error) {
  const size_t number = run->steps.count + 1;
  if (value->type != JSON_OBJECT)
    return FAIL(error, "step %zu is %s, not an object", number, json_type_name(value));
  const StepFields fields = find_fields(value);
  Step step;
  if (!read_fields(&fields, &step, error)) {
    error_prefix(error, "step %zu: ", number);
    return false;
  }
  PUSH(run->steps, step);
  run->event = fields.event->type == JSON_TRUE;
  if (trace && fields.state)
    buffer_add(&run->states, fields.state->text);
  if (trace)
    buffer_add_char(&run->states, '\0');
  return step_check(step, number, error);
}

bool reply_read(const Json *reply, size_t offered, bool trace, Run *run, Error *error) {
  const Json *const steps = json_get(reply, "steps");
  if (!json_is(steps, JSON_ARRAY))
    return FAIL(error, "the reply's \"steps\" is %s, not an array", json_type_name(steps));
  if (steps->count > offered)
    return FAIL(error, "the reply has %u steps for %zu seeds", steps->count, offered);
  run->steps.count = run->states.length = 0;
  run->cost = steps->count;
  run->event = false;
  JSON_EACH(step, steps)
    if (!run->event && !add_step(step, trace, run, error))
      return false;
  return true;
}
