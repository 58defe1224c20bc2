#include "rows.h"

#include "core/text.h"

#include <math.h>

static const char *const OWN_FIELDS[] = {"trace", "time", "seed",  "logprob",
                                         "event", "dist", "reward"};

static void describe_row(void *context, const Json *row, Buffer *out) {
  (void)context;
  JSON_EACH(field, row) {
    double number;
    if (field != row + 1) {
      buffer_add_text(out, "  ");
      text_add(out, field->key);
      buffer_add_char(out, '=');
    }
    if (field->type == JSON_NUMBER && memchr(field->text.text, '.', field->text.length) &&
        json_number(field, &number))
      buffer_printf(out, "%.6g", number);
    else
      text_add_json(out, field);
  }
  buffer_add_char(out, '\n');
}

Rows rows_start(Format format) {
  Rows rows = {.records = {.format = format_resolve(format), .describe = describe_row},
               .parser = json_parser_new()};
  for (size_t i = 0; i < LENGTH(OWN_FIELDS); i++)
    names_add(&rows.fields, span_of(OWN_FIELDS[i]));
  return rows;
}

static bool clashes(Span key) {
  for (size_t i = 0; i < LENGTH(OWN_FIELDS); i++)
    if (span_is(key, OWN_FIELDS[i]))
      return true;
  return span_is(key, "kind");
}

static bool put_field(Rows *rows, const Json *value, Buffer *out, Error *error) {
  const Span key = buffer_span(&rows->key);
  put_key(out, key);
  put_json(out, NULL, value);
  if (!rows->columns.count)
    names_add(&rows->fields, key);
  else if (rows->records.format == FORMAT_CSV && names_find(&rows->fields, key) == NAME_ABSENT)
    return FAIL(error, "the state's \"%.*s\" is not in the CSV header; use --format ndjson",
                SPAN_ARGS(key));
  return true;
}

// What is nested gets a name with dots: "car.speed", "position.0".
// NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth
static bool put_members(Rows *rows, const Json *parent, Buffer *out, Error *error) {
  const size_t stem = rows->key.length;
  size_t index = 0;
  JSON_EACH(member, parent) {
    rows->key.length = stem;
    if (parent->type == JSON_ARRAY) {
      buffer_printf(&rows->key, "%zu", index++);
    } else {
      buffer_add_text(&rows->key, !stem && clashes(member->key) ? "var." : "");
      buffer_add(&rows->key, member->key);
    }
    const bool nested = member->type == JSON_OBJECT || member->type == JSON_ARRAY;
    if (nested)
      buffer_add_char(&rows->key, '.');
    if (!(nested ? put_members : put_field)(rows, member, out, error))
      return false;
  }
  return true;
}

static bool put_state(Rows *rows, Span text, Buffer *out, Error *error) {
  if (!text.length)
    return true;
  rows->state.length = rows->key.length = 0;
  buffer_add(&rows->state, text);
  const Json *const state = json_parse(rows->parser, buffer_span(&rows->state), error);
  if (!state) {
    error_prefix(error, "the simulator's state: ");
    return false;
  }
  if (state->type != JSON_OBJECT)
    return FAIL(error, "the simulator's state is %s, not an object", json_type_name(state));
  return put_members(rows, state, out, error);
}

static void fix_columns(Rows *rows) {
  if (rows->columns.count)
    return;
  for (size_t i = 0; i < rows->fields.count; i++)
    PUSH(rows->columns, rows->fields.items[i].text);
  PUSH(rows->columns, NULL);
  rows->records.columns = rows->columns.items;
}

bool rows_write(Rows *rows, const char *trace, const Episode *episode, Side side, Error *error) {
  const Run *const run = &episode->runs[side];
  const bool event = side == FIRST ? episode->event : run->event;
  Span states = buffer_span(&run->states);
  double logprob = 0;
  for (size_t i = 0; i < run->steps.count; i++) {
    const Step step = run->steps.items[i];
    const bool is_last = i + 1 == run->steps.count;
    logprob += step.logprob;
    Buffer *const out = record_begin(&rows->records, NULL);
    put_text(out, "trace", trace);
    put_unsigned(out, "time", i + 1);
    put_unsigned(out, "seed", episode->seeds.items[i]);
    put_number(out, "logprob", step.logprob);
    put_boolean(out, "event", is_last && run->event);
    if (!isnan(step.dist))
      put_number(out, "dist", step.dist);
    put_number(out, "reward", is_last && !event ? logprob - step_miss(step) : logprob);
    if (!put_state(rows, span_cut(&states, '\0'), out, error))
      return false;
    fix_columns(rows);
    if (!record_end(&rows->records, error))
      return false;
  }
  return true;
}

void rows_free(Rows *rows) {
  records_free(&rows->records);
  json_parser_free(rows->parser);
  buffer_free(&rows->state);
  buffer_free(&rows->key);
  names_free(&rows->fields);
  free((void *)rows->columns.items);
}
