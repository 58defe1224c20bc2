#include "roy-sample/value.h"

#include "core/json_write.h"
#include "core/memory.h"

#include <math.h>

static bool is_written_as_integer(Span number) {
  for (size_t i = 0; i < number.length; i++)
    if (strchr(".eE", number.text[i]))
      return false;
  return true;
}

static bool read_constant(Value *value, const Document *document, const Json *json, Error *error) {
  if (json->type != JSON_NUMBER && json->type != JSON_STRING)
    return DOCUMENT_FAIL(document, json, error, "a constant is a number or a string, not %s",
                         json_type_name(json));
  double number;
  int64_t integer;
  uint64_t large;
  if (json->type == JSON_NUMBER && !json_unsigned(json, &large) &&
      !(is_written_as_integer(json->text) ? document_integer(document, json, &integer, error)
                                          : document_finite(document, json, &number, error)))
    return false;
  value->kind = VALUE_CONSTANT;
  put_json(&value->constant, NULL, json);
  return true;
}

// Checks a long form's keys, and takes its seed.
static bool read_long_form(Value *value, const Document *document, const Json *json,
                           const char *const *keys, Error *error) {
  if (json->type != JSON_OBJECT)
    return true;
  if (!document_check_keys(document, json, keys, error))
    return false;
  const Json *const seed = json_get(json, "seed");
  value->has_seed = json_unsigned(seed, &value->seed);
  int64_t negative;
  return !seed || value->has_seed ||
         (document_integer(document, seed, &negative, error) &&
          (negative == -1 ||
           DOCUMENT_FAIL(document, seed, error, "a seed is 0 or more, or -1 for none")));
}

// The long form's member, which in the short form stands alone.
static const Json *main_member(const Document *document, const Json *json, const char *key,
                               Error *error) {
  const Json *const member = json->type == JSON_OBJECT ? json_get(json, key) : json;
  if (!member) {
    error_set(error, "\"%s\" is missing", key);
    document_locate(document, json, error);
  }
  return member;
}

static bool read_in_domain(const Document *document, const Json *json, const char *name,
                           Domain domain, double *number, Error *error) {
  if (!document_finite(document, json, number, error))
    return false;
  if (domain == POSITIVE && *number <= 0)
    return DOCUMENT_FAIL(document, json, error, "%s must be above 0", name);
  if (domain == NOT_NEGATIVE && *number < 0)
    return DOCUMENT_FAIL(document, json, error, "%s may not be negative", name);
  if (domain == PROBABILITY && (*number < 0 || *number > 1))
    return DOCUMENT_FAIL(document, json, error, "%s must be from 0 to 1", name);
  return true;
}

static bool read_weights(Value *value, const Document *document, const Json *weights,
                         Error *error) {
  if (!document_expect(document, weights, JSON_ARRAY, error))
    return false;
  if (weights->count != value->option_count)
    return DOCUMENT_FAIL(document, weights, error, "%u weights for %zu options", weights->count,
                         value->option_count);
  value->thresholds = allocate(weights->count, sizeof *value->thresholds);
  double total = 0;
  for (size_t i = 0; i < weights->count; i++) {
    double weight;
    if (!read_in_domain(document, &weights[i + 1], "a weight", NOT_NEGATIVE, &weight, error))
      return false;
    value->thresholds[i] = total += weight;
  }
  if (total == 0 || isinf(total))
    return DOCUMENT_FAIL(document, weights, error, "the weights' sum must be finite and above 0");
  for (size_t i = 0; i < weights->count; i++)
    value->thresholds[i] /= total;
  return true;
}

static bool read_choice(Value *value, const Document *document, const Json *json, Error *error) {
  static const char *const keys[] = {"options", "weights", "seed", NULL};
  if (!read_long_form(value, document, json, keys, error))
    return false;
  const Json *const options = main_member(document, json, "options", error);
  if (!options || !document_expect(document, options, JSON_ARRAY, error))
    return false;
  if (options->count == 0)
    return DOCUMENT_FAIL(document, options, error,
                         "there is nothing to choose from: the list is empty");
  value->kind = VALUE_CHOICE;
  value->options = allocate(options->count, sizeof *value->options);
  JSON_EACH(option, options)
    if (!value_read(&value->options[value->option_count++], document, option, error))
      return false;
  const Json *const weights = json_get(json, "weights");
  return !weights || read_weights(value, document, weights, error);
}

static bool expect_range(const Document *document, const Json *range, Error *error) {
  return range && ((range->type == JSON_ARRAY && range->count == 2) ||
                   DOCUMENT_FAIL(document, range, error, "expected a range, [min, max]"));
}

static bool refuse_reversed(const Document *document, const Json *range, Error *error) {
  return DOCUMENT_FAIL(document, range, error, "the range is reversed: %.*s is above %.*s",
                       SPAN_ARGS(range[1].text), SPAN_ARGS(range[2].text));
}

static bool read_integers(Value *value, const Document *document, const Json *json, Error *error) {
  static const char *const keys[] = {"range", "seed", NULL};
  if (!read_long_form(value, document, json, keys, error))
    return false;
  value->kind = VALUE_INTEGER;
  const Json *const range = main_member(document, json, "range", error);
  return expect_range(document, range, error) &&
         document_integer(document, &range[1], &value->least, error) &&
         document_integer(document, &range[2], &value->most, error) &&
         (value->least <= value->most || refuse_reversed(document, range, error));
}

static bool read_range(Value *value, const Document *document, const Json *json, Error *error) {
  const bool needed = value->distribution->range == RANGE_NEEDED;
  double *const ends[] = {&value->parameters.low, &value->parameters.high};
  *ends[0] = -INFINITY;
  *ends[1] = INFINITY;
  if (!needed && !json_get(json, "range"))
    return true;
  const Json *const range = main_member(document, json, "range", error);
  if (!expect_range(document, range, error))
    return false;
  for (size_t i = 0; i < 2; i++)
    if ((needed || range[i + 1].type != JSON_NULL) &&
        !document_finite(document, &range[i + 1], ends[i], error))
      return false;
  return *ends[0] <= *ends[1] || refuse_reversed(document, range, error);
}

static bool refuse_short_form(const Distribution *distribution, const Document *document,
                              const Json *json, Error *error) {
  error_set(error, "expected [");
  for (size_t i = 0; distribution->keys[i]; i++)
    error_append(error, "%s%s", i ? ", " : "", distribution->keys[i]);
  error_append(error, "], or an object with those keys");
  document_locate(document, json, error);
  return false;
}

static bool read_numbers(Value *value, const Document *document, const Json *json, Error *error) {
  const Distribution *const distribution = value->distribution;
  const char *keys[MAX_PARAMETERS + 3] = {0};
  size_t count = 0;
  for (; distribution->keys[count]; count++)
    keys[count] = distribution->keys[count];
  keys[count] = "seed";
  keys[count + 1] = distribution->range == RANGE_NONE ? NULL : "range";
  if (!read_long_form(value, document, json, keys, error))
    return false;

  const bool listed = json->type == JSON_ARRAY;
  if (count && json->type != JSON_OBJECT && (listed ? json->count : 1) != count)
    return refuse_short_form(distribution, document, json, error);
  for (size_t i = 0; i < count; i++) {
    const Json *const given = listed ? &json[i + 1] : main_member(document, json, keys[i], error);
    if (!given || !read_in_domain(document, given, keys[i], distribution->domains[i],
                                  &value->parameters.values[i], error))
      return false;
  }
  if (!read_range(value, document, json, error))
    return false;
  value->kind = VALUE_NUMBER;
  const char *const objection =
      distribution->objection ? distribution->objection(&value->parameters) : NULL;
  return !objection || DOCUMENT_FAIL(document, json, error, "%s", objection);
}

static bool read_named(Value *value, const Document *document, const Json *json, Error *error) {
  static const char *const constant_keys[] = {"val", NULL};
  if (span_is(json->key, "Choose"))
    return read_choice(value, document, json, error);
  if (span_is(json->key, "UniformInt"))
    return read_integers(value, document, json, error);
  if (span_is(json->key, "Constant")) {
    if (!read_long_form(value, document, json, constant_keys, error))
      return false;
    const Json *const constant = main_member(document, json, "val", error);
    return constant && read_constant(value, document, constant, error);
  }
  const char *names[DISTRIBUTION_COUNT + 4] = {"Constant", "Choose", "UniformInt"};
  for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
    names[i + 3] = distributions[i].name;
    if (span_is(json->key, distributions[i].name))
      value->distribution = &distributions[i];
  }
  if (value->distribution)
    return read_numbers(value, document, json, error);
  error_set(error, "unknown distribution");
  error_offer(error, json->key, names);
  document_locate(document, json, error);
  return false;
}

bool value_read(Value *value, const Document *document, const Json *json, Error *error) {
  if (json->type == JSON_ARRAY)
    return read_choice(value, document, json, error);
  if (json->type != JSON_OBJECT)
    return read_constant(value, document, json, error);
  if (json->count != 1)
    return DOCUMENT_FAIL(document, json, error,
                         "expected one key, the distribution's name, as in "
                         "{\"Uniform\": {\"range\": [0, 1], \"seed\": 7}}");
  return read_named(value, document, json + 1, error);
}
