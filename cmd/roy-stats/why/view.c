#include "view.h"

#include "regression.h"
#include "roy-stats/phrases.h"

#include <math.h>

static void add_list(Buffer *out, const char *before, const Json *names, const char *after) {
  if (!names || names->count == 0)
    return;
  buffer_add_text(out, before);
  JSON_EACH(name, names) {
    buffer_add_text(out, name == names + 1 ? "" : ", ");
    text_add_json(out, name);
  }
  buffer_add_text(out, after);
}

static void start_row(Buffer *out, const Json *input, const Json *level, size_t width) {
  buffer_add_text(out, "    ");
  const size_t start = out->length;
  if (input)
    text_add_json(out, input);
  else
    buffer_add_text(out, "input");
  buffer_add_text(out, level ? "=" : "");
  text_add_json(out, level);
  pad_from(out, start, width > strlen("input") ? width : strlen("input"));
}

static void describe_fit(const Json *record, size_t width, Buffer *out) {
  buffer_add_text(out, "\n  why ");
  add_field(out, record, "pred");
  if (field_is(record, "status", "constant")) {
    const char *const always = field_count(record, "k") ? "always true" : "always false";
    buffer_printf(out, ": it never varies (%s)\n",
                  field_count(record, "n") ? always : "no outcome");
    return;
  }
  buffer_add_text(out, field_count(record, "inputs") ? ":\n" : ": no input varies\n");
  add_list(out, "    separated by ", json_get(record, "separated_by"),
           field_is(record, "status", "separated")
               ? ": the outcomes do not overlap, so no finite coefficients exist\n"
               : " in part: some values always have one outcome\n");
  if (field_is(record, "status", "too large"))
    buffer_printf(out, "    no regression: it would have more than %d terms\n", MAX_TERMS);
  add_list(out, "    left out as constant: ", json_get(record, "constants"), "\n");
  add_list(out, "    left out for having too many levels: ", json_get(record, "left_out"), "\n");
  if (field_count(record, "inputs") == 0)
    return;
  if (field_count(record, "regions") == 0)
    buffer_add_text(out, "    no region stands out\n");
  start_row(out, NULL, NULL, width);
  buffer_printf(out, "  importance  %10s  %10s\n", "coef", "se");
}

static void describe_effect(const Json *record, size_t width, Buffer *out) {
  start_row(out, json_get(record, "input"), json_get(record, "level"), width);
  buffer_printf(out, "  %10.3f", field_number(record, "importance"));
  if (!isnan(field_number(record, "coef")))
    buffer_printf(out, "  %10.3g  %10.3g", field_number(record, "coef"),
                  field_number(record, "se"));
  else if (json_get(record, "note"))
    buffer_printf(out, "  %10.*s", SPAN_ARGS(json_string(json_get(record, "note"))));
  if (json_get(record, "reference") && !isnan(field_number(record, "coef"))) {
    buffer_add_text(out, "  against ");
    add_field(out, record, "reference");
  }
  buffer_add_char(out, '\n');
}

static void describe_region(const Json *record, Buffer *out) {
  buffer_add_text(out, "    where ");
  text_style(out, STYLE_BOLD);
  add_field(out, record, "rule");
  text_style(out, STYLE_PLAIN);
  buffer_add_text(out, "\n      ");
  add_field(out, record, "pred");
  buffer_add_text(out, "  ");
  add_interval(out, record, "p");
  buffer_printf(out, "  %.3g%% of all runs, %.3g%% of those where it is ",
                100 * field_number(record, "share"), 100 * field_number(record, "captures"));
  add_field(out, record, "outcome");
  buffer_add_char(out, '\n');
}

void why_describe(const Json *record, size_t input_width, Buffer *out) {
  if (field_is(record, "kind", "fit"))
    describe_fit(record, input_width, out);
  else if (field_is(record, "kind", "effect"))
    describe_effect(record, input_width, out);
  else
    describe_region(record, out);
}
