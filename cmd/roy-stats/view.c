#include "view.h"

#include "phrases.h"
#include "why/view.h"

#include <math.h>

enum { WIDEST_COLUMN = 40 };

static size_t wider(size_t width, size_t needed) {
  return needed > width && needed <= WIDEST_COLUMN ? needed : width;
}

void view_fit(View *view, const Names *preds, const Table *inputs, uint64_t results) {
  view->results = results;
  view->new_group = true;
  view->errors_told = 0;
  view->pred_width = view->input_width = 0;
  for (size_t i = 0; i < preds->count; i++)
    view->pred_width = wider(view->pred_width, text_width(preds->items[i]));
  for (size_t i = 0; i < inputs->columns.count; i++) {
    const size_t width = text_width(inputs->names.items[i]);
    const Names *const levels = &inputs->columns.items[i].level_names;
    view->input_width = wider(view->input_width, width);
    for (size_t level = 0; level < levels->count; level++)
      view->input_width = wider(view->input_width, width + 1 + text_width(levels->items[level]));
  }
}

void view_free(View *view) {
  buffer_free(&view->heading);
  buffer_free(&view->last_heading);
}

static void add_part(Buffer *out, const char *label, const Json *value) {
  if (!value)
    return;
  buffer_add_text(out, label);
  text_add_json(out, value);
}

// False if the record belongs under the heading that is there already.
static bool start_heading(View *view, const Json *record, Buffer *out) {
  Buffer *const heading = &view->heading;
  const Json *const experiment = json_get(record, "experiment");
  const Json *const version = json_get(record, "version");
  const bool has_version = version && version->type != JSON_NULL && version->text.length > 0;
  heading->length = 0;
  if (json_is(experiment, JSON_NULL))
    buffer_add_text(heading, "(no name)");
  else
    text_add_json(heading, experiment);
  add_part(heading, ", version ", has_version ? version : NULL);
  add_part(heading, ", spec ", view->show_spec ? json_get(record, "spec") : NULL);
  add_part(heading, ", group ", json_get(record, "group"));
  add_part(heading, ", in ", json_get(record, "file"));
  add_part(heading, ", from ", json_at(record, "before.name"));
  add_part(heading, " to ", json_at(record, "after.name"));
  if (!view->new_group && span_equal(buffer_span(heading), buffer_span(&view->last_heading)))
    return false;
  buffer_add_text(out, view->last_heading.length ? "\n" : "");
  view->last_heading.length = 0;
  buffer_add(&view->last_heading, buffer_span(heading));
  view->new_group = false;
  add_styled(out, STYLE_BOLD, buffer_string(heading));
  return true;
}

static uint64_t missing_of(const Json *record) {
  return field_count(record, "error_kinds.Missing");
}

static void add_treatment(Buffer *out, const Json *record) {
  if (field_is(record, "errors_as", "drop"))
    buffer_add_text(out, "; they are left out");
  else if (field_is(record, "errors_as", "widen"))
    buffer_add_text(out, "; intervals hold whichever way they would have gone");
  else
    add_part(out, "; they count as ", json_get(record, "errors_as"));
  buffer_add_char(out, '\n');
}

static void add_errors(View *view, const Json *record, Buffer *out) {
  const uint64_t errored = field_count(record, "errors") - missing_of(record);
  const Json *const kinds = json_get(record, "error_kinds");
  if (!kinds || errored <= view->errors_told)
    return;
  view->errors_told = errored;
  text_style(out, STYLE_YELLOW);
  buffer_add_text(out, "  ");
  text_add_count(out, errored);
  buffer_add_text(out, errored == 1 ? " job errored" : " jobs errored");
  text_style(out, STYLE_PLAIN);
  JSON_EACH(kind, kinds) {
    if (span_is(kind->key, "Missing"))
      continue;
    buffer_add_text(out, kind == kinds + 1 ? " (" : ", ");
    text_add(out, kind->key);
    add_part(out, " ", kind);
  }
  buffer_add_char(out, ')');
  add_treatment(out, record);
  add_part(out, "    such as ", json_get(record, "error_sample"));
  buffer_add_char(out, '\n');
}

static void add_group_heading(View *view, const Json *record, Buffer *out) {
  if (!start_heading(view, record, out))
    return;
  buffer_add_text(out, ": ");
  text_add_count(out, view->results);
  buffer_printf(out, " result%s, %.12g%% confidence\n", view->results == 1 ? "" : "s",
                100 * field_number(record, "confidence"));
  if (!field_is(record, "complete", "false"))
    return;
  text_style(out, STYLE_YELLOW);
  buffer_add_text(out, "  incomplete: only ");
  add_share(out, field_count(record, "seen"), field_count(record, "of"));
  buffer_add_text(out, " planned results");
  text_style(out, STYLE_PLAIN);
  buffer_add_char(out, '\n');
}

static bool start_note(Buffer *out, uint64_t count, const char *text) {
  if (count == 0)
    return false;
  buffer_add_text(out, "    ");
  text_add_count(out, count);
  buffer_add_text(out, text);
  return true;
}

static void add_notes(const Json *record, Buffer *out) {
  if (start_note(out, missing_of(record), " completed without it")) {
    const Json *const sample = json_get(record, "missing_sample");
    add_part(out, " (", sample);
    buffer_add_text(out, sample ? ")" : "");
    add_treatment(out, record);
  }
  start_note(out, field_count(record, "vacuous"), " passed vacuously: the premise never held\n");
  start_note(out, field_count(record, "truncated"),
             " passed with a window truncated by the trace's end\n");
}

static void add_cause(Buffer *out, const Json *record) {
  if (field_is(record, "stopped", "errors"))
    buffer_add_text(out, ": errors put it out of reach");
  else if (field_is(record, "stopped", "max-runs"))
    buffer_add_text(out, ": stopped at --max-runs");
  else if (field_is(record, "stopped", "input"))
    buffer_add_text(out, ": the input ended");
}

static void add_pred_name(const View *view, const Json *record, Buffer *out) {
  buffer_add_text(out, "  ");
  const size_t start = out->length;
  add_field(out, record, "pred");
  pad_from(out, start, view->pred_width);
  buffer_add_text(out, "  ");
}

static void describe_estimate(const View *view, const Json *record, Buffer *out) {
  if (json_is(json_get(record, "pred"), JSON_NULL)) {
    buffer_add_text(out, "  no result has a pred\n");
    return;
  }
  add_pred_name(view, record, out);
  add_interval(out, record, "p");
  buffer_add_text(out, "  ");
  add_share(out, field_count(record, "k"), field_count(record, "n"));
  if (json_get(record, "width")) {
    add_part(out, ", width ", json_get(record, "width"));
    const bool reached = field_is(record, "reached", "true");
    add_styled(out, reached ? STYLE_PLAIN : STYLE_YELLOW, reached ? " reached" : " not reached");
    add_cause(out, record);
  }
  buffer_add_char(out, '\n');
  add_notes(record, out);
}

static void describe_test(const Json *record, Buffer *out) {
  add_part(out, "  ", json_get(record, "claim"));
  buffer_add_text(out, " is ");
  if (field_is(record, "verdict", "true"))
    add_styled(out, STYLE_GREEN, "true");
  else if (field_is(record, "verdict", "false"))
    add_styled(out, STYLE_RED, "false");
  else
    add_styled(out, STYLE_YELLOW, "undecided");
  const uint64_t runs = field_count(record, "n") + field_count(record, "errors");
  buffer_add_text(out, " after ");
  text_add_count(out, runs);
  buffer_add_text(out, runs == 1 ? " run" : " runs");
  add_cause(out, record);
  buffer_add_char(out, '\n');
}

static void describe_mean(const Json *record, Buffer *out) {
  static const char *const figures[][2] = {{"min", "min"},           {"5%", "quantiles.p05"},
                                           {"25%", "quantiles.p25"}, {"median", "quantiles.median"},
                                           {"75%", "quantiles.p75"}, {"95%", "quantiles.p95"},
                                           {"max", "max"},           {"sd", "sd"}};
  add_part(out, "  mean of ", json_get(record, "expression"));
  buffer_add_text(out, "  ");
  add_interval(out, record, "mean");
  add_part(out, "  ", json_get(record, "method"));
  if (field_is(record, "errors_as", "drop")) {
    const uint64_t known = field_count(record, "n");
    buffer_add_text(out, ", from only ");
    add_share(out, known, known + field_count(record, "errors"));
  }
  // Enough digits to show the spread, however far from zero the values lie.
  const double offset = fabs(field_number(record, "mean") / field_number(record, "sd"));
  const int digits = 4 + (offset > 10 ? (int)fmin(log10(offset), 11) : 0);
  for (size_t i = 0; i < LENGTH(figures); i++) {
    const double figure = field_number(record, figures[i][1]);
    if (!isnan(figure))
      buffer_printf(out, "%s%s %.*g", i ? ", " : "\n    ", figures[i][0], digits, figure);
  }
  buffer_add_char(out, '\n');
  add_notes(record, out);
}

static void describe_comparison(View *view, const Json *record, Buffer *out) {
  if (start_heading(view, record, out)) {
    buffer_add_text(out, field_is(record, "paired", "true") ? ": paired, " : ": not paired");
    if (field_is(record, "paired", "true")) {
      text_add_count(out, field_count(record, "pairs"));
      buffer_add_text(out, field_count(record, "pairs") == 1 ? " job" : " jobs");
    }
    buffer_add_char(out, '\n');
  }
  add_pred_name(view, record, out);
  text_style(out, field_is(record, "verdict", "undecided") ? STYLE_YELLOW : STYLE_BOLD);
  add_field(out, record, "verdict");
  text_style(out, STYLE_PLAIN);
  buffer_add_text(out, field_number(record, "difference") > 0 ? ", change +" : ", change ");
  add_interval(out, record, "difference");
  if (field_is(record, "paired", "true")) {
    buffer_add_text(out, "  ");
    text_add_count(out, field_count(record, "became_true"));
    buffer_add_text(out, " became true, ");
    text_add_count(out, field_count(record, "became_false"));
    buffer_add_text(out, " false");
  }
  buffer_add_char(out, '\n');
}

void view_describe(void *context, const Json *record, Buffer *out) {
  View *const view = context;
  if (field_is(record, "kind", "comparison")) {
    describe_comparison(view, record, out);
    return;
  }
  add_group_heading(view, record, out);
  add_errors(view, record, out);
  if (field_is(record, "kind", "estimate"))
    describe_estimate(view, record, out);
  else if (field_is(record, "kind", "test"))
    describe_test(record, out);
  else if (field_is(record, "kind", "mean"))
    describe_mean(record, out);
  else
    why_describe(record, view->input_width, out);
}
