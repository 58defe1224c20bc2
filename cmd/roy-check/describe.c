// Answers as text.
#include "roy-check/answers.h"

#include "core/text.h"
#include "model/rows.h"

#include <fenv.h>

enum { SHOWN_ROWS = 40 };

static void add_constants(const Json *record, Buffer *out) {
  const Json *const constants = json_get(record, "constants");
  JSON_EACH(constant, constants) {
    text_add(out, constant->key);
    buffer_add_char(out, '=');
    text_add_json(out, constant);
    buffer_add_text(out, "  ");
  }
}

static void add_count(const Json *record, const char *key, const char *words, Buffer *out) {
  uint64_t count;
  if (!json_unsigned(json_get(record, key), &count))
    return;
  buffer_add_text(out, ", ");
  text_add_count(out, count);
  buffer_printf(out, " %s", words);
}

static void describe_space(const Json *record, Buffer *out) {
  const Json *const states = json_get(record, "states"), *const dead = json_get(record, "deadlock");
  uint64_t count;
  if (json_unsigned(states, &count))
    text_add_count(out, count);
  else
    buffer_add_text(out, json_is(states, JSON_NULL) ? "an unknown number of" : "infinitely many");
  buffer_add_text(out, " states");
  add_count(record, "edges", "edges", out);
  add_count(record, "markings", "markings", out);
  if (json_is_boolean(dead))
    buffer_add_text(out, dead->type == JSON_TRUE ? ", a deadlock" : ", no deadlock");
  add_count(record, "max_place", "at most in a place", out);
  add_count(record, "max_marking", "at most in a marking", out);
}

// Rounded outwards, so that they stay true.
static void add_bounds(Buffer *out, double lo, double hi) {
  fesetround(FE_DOWNWARD);
  buffer_printf(out, " in [%.7g, ", lo);
  fesetround(FE_UPWARD);
  buffer_printf(out, "%.7g]", hi);
  fesetround(FE_TONEAREST);
}

static void describe_value(const Json *record, Buffer *out) {
  const Json *const value = json_get(record, "value"), *const name = json_get(record, "name");
  text_add_json(out, name ? name : json_get(record, "query"));
  buffer_add_text(out, ": ");
  text_style(out, value->type == JSON_TRUE    ? STYLE_GREEN
                  : value->type == JSON_FALSE ? STYLE_RED
                  : value->type == JSON_NULL  ? STYLE_YELLOW
                                              : STYLE_BOLD);
  double number, lo, hi;
  const bool ranges = json_number(json_get(record, "lo"), &lo) &&
                      json_number(json_get(record, "hi"), &hi) && lo != hi;
  if (ranges && json_number(value, &number))
    buffer_printf(out, "%.7g", number);
  else if (value->type == JSON_NULL)
    buffer_add_text(out, "undecided");
  else
    text_add_json(out, value);
  text_style(out, STYLE_PLAIN);
  if (ranges)
    add_bounds(out, lo, hi);
  text_style(out, STYLE_DIM);
  buffer_add_text(out, "  (");
  text_add_json(out, json_get(record, "method"));
  add_count(record, "runs", "runs", out);
  const Json *const route = json_get(record, "route");
  JSON_EACH(step, route) {
    buffer_add_text(out, step == route + 1 ? ": " : " > ");
    text_add_json(out, step);
  }
  buffer_add_char(out, ')');
  text_style(out, STYLE_PLAIN);
}

// The first row shows what is not zero, and the others what has changed. Rows have the same keys.
static void describe_row(const Json *row, const Json *before, Buffer *out) {
  double time = 0;
  json_number(json_get(row, "time"), &time);
  const Span action = json_string(json_get(row, "action"));
  const Span shown = action.length ? action : span_of(before ? "-" : "start");
  buffer_printf(out, "  %8.8g  ", time);
  text_add(out, shown);
  size_t padding = text_width(shown) < 12 ? 13 - text_width(shown) : 1;
  JSON_EACH(member, row) {
    const bool same = before ? span_equal(member->text, before[member - row].text)
                             : span_is(member->text, "0") || member->type == JSON_FALSE;
    if (same || (row_owns_key(member->key) && !span_is(member->key, "deadlock")))
      continue;
    buffer_printf(out, "%*s", (int)padding, "");
    padding = 1;
    text_add(out, member->key);
    buffer_add_char(out, '=');
    text_add_json(out, member);
  }
  buffer_add_char(out, '\n');
}

static void describe_witness(const Json *record, const Json *witness, Buffer *out) {
  uint64_t loop = UINT64_MAX, index = 0;
  json_unsigned(json_get(record, "loop"), &loop);
  const Json *before = NULL;
  JSON_EACH(row, witness) {
    if (index < SHOWN_ROWS / 2 || index + SHOWN_ROWS / 2 >= witness->count)
      describe_row(row, before, out);
    else if (index == SHOWN_ROWS / 2)
      buffer_printf(out, "  (%u more steps, which --format ndjson shows)\n",
                    witness->count - SHOWN_ROWS);
    if (index++ == loop)
      buffer_add_text(out, index == witness->count ? "  and stays there for ever\n"
                                                   : "  and then, again and again:\n");
    before = row;
  }
  double since;
  if (json_number(json_get(record, "since"), &since))
    buffer_printf(out, "  with the window counted from time %.8g\n", since);
}

void answers_describe(void *context, const Json *record, Buffer *out) {
  (void)context;
  add_constants(record, out);
  if (json_get(record, "query"))
    describe_value(record, out);
  else
    describe_space(record, out);
  buffer_add_char(out, '\n');
  if (json_get(record, "note")) {
    buffer_add_text(out, "  ");
    text_add_json(out, json_get(record, "note"));
    buffer_add_char(out, '\n');
  }
  if (json_get(record, "witness"))
    describe_witness(record, json_get(record, "witness"), out);
}
