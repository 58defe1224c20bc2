#include "roy-ltl/report.h"

#include "core/text.h"
#include "roy-ltl/why.h"

static void add_styled(Buffer *out, Style style, Span text) {
  text_style(out, style);
  text_add(out, text);
  text_style(out, STYLE_PLAIN);
}

static void add_truth(Buffer *out, bool truth, bool flagged) {
  add_styled(out,
             !truth    ? STYLE_RED
             : flagged ? STYLE_YELLOW
                       : STYLE_GREEN,
             span_of(truth ? "true " : "false"));
}

static void add_robustness(Buffer *out, const char *lead, const Json *margin) {
  double number;
  if (json_number(margin, &number))
    buffer_printf(out, "%s %g", lead, number);
}

static void add_ruling(Buffer *out, Span name, const Ruling *ruling) {
  static const char indent[] = "\n         ";
  const bool holds = json_is(ruling->verdict, JSON_TRUE);
  buffer_add_text(out, "  ");
  add_truth(out, holds, ruling->vacuous || ruling->truncated);
  buffer_add_text(out, "  ");
  text_add(out, name);
  add_robustness(out, ", robustness", ruling->robustness);
  if (ruling->vacuous) {
    buffer_printf(out, "%svacuous: the premise ", indent);
    text_add_json(out, json_get(ruling->why, "premise"));
    buffer_add_text(out, " never held");
  }
  if (ruling->truncated)
    buffer_printf(out, "%struncated: a window ran past the trace's end", indent);
  if (!ruling->vacuous && !ruling->truncated) {
    buffer_add_text(out, indent);
    text_style(out, holds ? STYLE_DIM : STYLE_PLAIN);
    why_describe(out, ruling->why);
    text_style(out, STYLE_PLAIN);
  }
  buffer_add_char(out, '\n');
}

void report_trace(Buffer *out, Span trace, const Names *names, const Ruling *rulings, Span fault) {
  add_styled(out, STYLE_BOLD, trace);
  buffer_add_char(out, '\n');
  for (size_t i = 0; rulings && i < names->count; i++)
    add_ruling(out, names->items[i], &rulings[i]);
  if (rulings)
    return;
  add_styled(out, STYLE_RED, span_of("  error  "));
  text_add(out, fault);
  buffer_add_char(out, '\n');
}

void report_news(Buffer *out, const Json *record) {
  const Json *const verdict = json_get(record, "verdict");
  const bool holds = json_is(verdict, JSON_TRUE);
  text_add_json(out, json_get(record, "trace"));
  buffer_add_text(out, ": ");
  text_add_json(out, json_get(record, "pred"));
  add_styled(out, holds ? STYLE_GREEN : STYLE_RED,
             span_of(!verdict ? " is violated "
                     : holds  ? " is true, "
                              : " is false, "));
  why_describe(out, record);
  buffer_add_char(out, '\n');
}

static void add_counted(Buffer *out, uint64_t count, const char *one, const char *many) {
  text_add_count(out, count);
  buffer_add_text(out, count == 1 ? one : many);
}

void report_heading(Buffer *out, size_t failing, size_t requirements, uint64_t traces,
                    uint64_t errors) {
  text_add_count(out, failing);
  buffer_add_text(out, " of ");
  add_counted(out, requirements, " requirement", " requirements");
  buffer_add_text(out, " failed, on ");
  add_counted(out, traces, " trace", " traces");
  if (errors) {
    buffer_add_text(out, "; ");
    add_counted(out, errors, " more trace", " more traces");
    buffer_add_text(out, " could not be judged");
  }
  buffer_add_char(out, '\n');
}

static uint64_t count_of(const Json *record, const char *key) {
  uint64_t count = 0;
  json_unsigned(json_get(record, key), &count);
  return count;
}

static void add_summary(Buffer *out, const Json *record) {
  const uint64_t sat = count_of(record, "sat"), unsat = count_of(record, "unsat");
  const bool valid = json_is(json_get(record, "valid"), JSON_TRUE);
  add_styled(out,
             unsat   ? STYLE_RED
             : valid ? STYLE_GREEN
                     : STYLE_YELLOW,
             span_of(unsat   ? "FAIL  "
                     : valid ? "PASS  "
                             : "OPEN  "));
  add_styled(out, STYLE_BOLD, json_string(json_get(record, "pred")));
  buffer_add_text(out, unsat ? ": fails on " : ": holds on ");
  text_add_count(out, unsat ? unsat : sat);
  buffer_add_text(out, " of ");
  add_counted(out, sat + unsat + count_of(record, "errors"), " trace", " traces");
  buffer_add_text(out, valid ? " (valid)" : sat ? " (satisfiable)" : "");
  if (json_is(json_get(record, "satisfiable"), JSON_FALSE))
    buffer_add_text(out, " (unsatisfiable)");
  add_robustness(out, ", least robustness", json_get(record, "robustness"));
  buffer_add_char(out, '\n');
}

static void add_line(Buffer *out, Style style, Span text) {
  if (text.length == 0)
    return;
  buffer_add_text(out, "      ");
  add_styled(out, style, text);
  buffer_add_char(out, '\n');
}

static void add_flagged(Buffer *out, uint64_t count, const char *meaning) {
  if (count == 0)
    return;
  buffer_add_text(out, "      ");
  add_counted(out, count, " pass is ", " passes are ");
  buffer_printf(out, "%s\n", meaning);
}

static void add_failures(Buffer *out, const Json *failures, uint64_t unsat) {
  JSON_EACH(failure, failures) {
    buffer_add_text(out, "      - ");
    text_add_json(out, json_get(failure, "trace"));
    add_robustness(out, ", robustness", json_get(failure, "robustness"));
    buffer_add_text(out, ", ");
    why_describe(out, failure);
    buffer_add_char(out, '\n');
  }
  if (failures->count && unsat > failures->count) {
    buffer_add_text(out, "      - and ");
    text_add_count(out, unsat - failures->count);
    buffer_add_text(out, " more\n");
  }
}

void report_requirement(void *context, const Json *record, Buffer *out) {
  (void)context;
  const Span formula = json_string(json_get(record, "formula"));
  const Json *const failures = json_get(record, "failures");
  buffer_add_char(out, '\n');
  add_summary(out, record);
  add_line(out, STYLE_PLAIN, json_string(json_get(record, "comment")));
  if (!span_equal(formula, json_string(json_get(record, "pred"))))
    add_line(out, STYLE_DIM, formula);
  add_flagged(out, count_of(record, "vacuous"), "vacuous: a premise never held");
  add_flagged(out, count_of(record, "truncated"), "truncated: a window ran past the trace's end");
  if (failures)
    add_failures(out, failures, count_of(record, "unsat"));
}
