#include "roy-ltl/why.h"

#include "core/json_write.h"
#include "core/number.h"
#include "core/text.h"

#include <math.h>

// Goes on down inside a condition: to the false side of an &&, or the true side of an ||.
static void narrow_down(Reason *reason) {
  const Term *term = reason->atom;
  if (!term || term->kind == TERM_CONSTANT || !reason->at.reals)
    return;
  Valuation valuation = {.reals = reason->at.reals};
  bool truth = term_evaluate_condition(term, &valuation);
  while (term->kind == TERM_NOT || term->kind == (truth ? TERM_OR : TERM_AND)) {
    truth ^= term->kind == TERM_NOT;
    for (term = term->operands; term_evaluate_condition(term, &valuation) != truth;)
      term++;
  }
  reason->part = term->source;
  reason->holds = truth != term->source->inverted;
}

static bool is_shown(const Features *features, const Feature *feature) {
  if (feature->kind == FEATURE_SAME_TEXT || feature->kind == FEATURE_CELLS_DIFFER ||
      feature->kind == FEATURE_EXACT)
    return false;
  const bool is_cell = feature->kind <= FEATURE_TEXT;
  for (const Feature *other = features->list.items; is_cell && other < feature; other++)
    if (span_equal(other->name, feature->name))
      return false;
  return true;
}

static void put_value(Buffer *out, const Features *features, const Feature *feature,
                      const double *reals) {
  double number = reals[feature->slot];
  put_key(out, feature->name);
  if (feature->kind == FEATURE_TEXT) {
    const Span text = feature_text(feature, reals);
    if (features->needs->columns.items[feature->columns[0]].kind == COLUMN_EITHER &&
        number_parse(text, &number) && fabs(number) < 0x1p53)
      put_number(out, NULL, number);
    else
      put_string(out, NULL, text);
  } else if (feature->kind == FEATURE_TRUTH || feature->kind == FEATURE_INSIDE) {
    put_boolean(out, NULL, number != 0);
  } else if (isnan(number)) {
    put_null(out, NULL);
  } else {
    put_number(out, NULL, number);
  }
}

// Times past 2^53, and dates, are better shown by "time" than by a double.
static bool is_time_column(const Feature *feature, const Trace *trace) {
  return feature->kind == FEATURE_NUMBER && span_equal(feature->name, trace->time_name);
}

static void put_values(Buffer *out, const Features *features, const Trace *trace,
                       const Moment *at) {
  put_object(out, "values");
  for (size_t i = 0; at->reals && i < features->list.count; i++) {
    const Feature *const feature = &features->list.items[i];
    if (is_shown(features, feature) && !is_time_column(feature, trace))
      put_value(out, features, feature, at->reals);
  }
  end_object(out);
}

void why_put(Buffer *out, const Requirement *requirement, const Trace *trace, const Reason *given) {
  Reason reason = *given;
  narrow_down(&reason);
  put_unsigned(out, "row", reason.at.row);
  if (reason.at.reals)
    put_number(out, "line", reason.at.reals[0]);
  time_put(out, "time", reason.at.time, trace->time_style);
  put_string(out, "part", reason.part ? reason.part->source : requirement->text);
  put_boolean(out, "holds", reason.holds);
  put_values(out, &requirement->features, trace, &reason.at);
  if (reason.from.row == reason.at.row && reason.from.time == reason.at.time)
    return;
  put_object(out, "from");
  put_unsigned(out, "row", reason.from.row);
  time_put(out, "time", reason.from.time, trace->time_style);
  end_object(out);
}

static void describe_moment(Buffer *out, const Json *moment) {
  const Json *const time = json_get(moment, "time"), *const line = json_get(moment, "line");
  const bool has_time = !json_is(time, JSON_NULL);
  buffer_add_text(out, has_time ? "time " : "row ");
  text_add_json(out, has_time ? time : json_get(moment, "row"));
  if (line)
    buffer_printf(out, " (line %.*s)", SPAN_ARGS(line->text));
}

void why_describe(Buffer *out, const Json *why) {
  const Json *const from = json_get(why, "from"), *const values = json_get(why, "values");
  buffer_add_text(out, "at ");
  describe_moment(out, why);
  if (from) {
    buffer_add_text(out, ", seen from ");
    describe_moment(out, from);
  }
  buffer_add_text(out, ": ");
  text_add_json(out, json_get(why, "part"));
  buffer_add_text(out, json_is(json_get(why, "holds"), JSON_TRUE) ? " is true" : " is false");
  if (!json_is(values, JSON_OBJECT))
    return;
  JSON_EACH(value, values) {
    const char *const quote = value->type == JSON_STRING ? "\"" : "";
    buffer_add_text(out, value == values + 1 ? "; " : ", ");
    text_add(out, value->key);
    buffer_printf(out, " = %s", quote);
    text_add(out, value->type == JSON_NULL ? span_of("none") : value->text);
    buffer_add_text(out, quote);
  }
}
