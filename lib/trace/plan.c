#include "trace/plan.h"

#include <ctype.h>

static const char *const AXIS_NAMES[2][AXES] = {{"posx", "posy", "posz"}, {"x", "y", "z"}};

// A CSV file's fields learn their own afterwards.
static const Notation JSON_NOTATION = {{MARK_DECIMAL, MARK_FOREIGN}, DECIMAL_POINT, true};

static size_t skip_word_gaps(Span name, size_t at) {
  while (at < name.length && (name.text[at] == ' ' || name.text[at] == '_' || name.text[at] == '-'))
    at++;
  return at;
}

static Span without_unit(Span name) {
  const char opening = span_ends_with(name, ")") ? '(' : '[';
  if (opening == '[' && !span_ends_with(name, "]"))
    return name;
  const Span front = span_cut(&name, opening);
  // x[0] is an element of x, not x in some unit.
  const bool is_index = name.length > 1 && isdigit((unsigned char)name.text[name.length - 2]) &&
                        isdigit((unsigned char)name.text[0]);
  return is_index ? span_of("") : front;
}

// "Pos X" is posx, and "Max Speed" is max_speed.
static bool loosely_equal(Span a, Span b) {
  size_t i = skip_word_gaps(a, 0), j = skip_word_gaps(b, 0);
  if (i == a.length)
    return false;
  while (i < a.length && j < b.length &&
         tolower((unsigned char)a.text[i]) == tolower((unsigned char)b.text[j])) {
    i = skip_word_gaps(a, i + 1);
    j = skip_word_gaps(b, j + 1);
  }
  return i == a.length && j == b.length;
}

static bool is_asked_for(const TraceQuery *query, Span name) {
  for (size_t i = 0; i < query->column_count; i++)
    if (span_equal(query->columns[i].name, name))
      return true;
  return false;
}

typedef struct {
  size_t place, count;
} Match;

static Match match_exactly(const Spans *header, Span name) {
  Match match = {NO_SOURCE, 0};
  for (size_t i = header->count; i-- > 0;)
    if (span_equal(header->items[i], name))
      match = (Match){i, match.count + 1};
  return match;
}

// A column that the query names exactly does not stand in for another: X is not also x.
static Match match_loosely(const TraceQuery *query, const Spans *header, Span name) {
  Match match = match_exactly(header, name);
  if (match.count)
    return match;
  for (size_t i = header->count; i-- > 0;)
    if ((loosely_equal(header->items[i], name) ||
         loosely_equal(without_unit(header->items[i]), name)) &&
        !(is_asked_for(query, name) && is_asked_for(query, header->items[i])))
      match = (Match){i, match.count + 1};
  return match;
}

static Match match(const Plan *plan, Span name) {
  return plan->is_json ? match_exactly(&plan->header, name)
                       : match_loosely(plan->query, &plan->header, name);
}

static bool has(const Plan *plan, const char *name) { return match(plan, span_of(name)).count > 0; }

bool plan_has_column(const Plan *plan, const Field *field) {
  return match(plan, field->name).count > 0;
}

static Span keep(Plan *plan, Span text) {
  const size_t index = names_add(&plan->spellings, text);
  return plan->spellings.items[index];
}

static void append_header(const Plan *plan, Error *error) {
  enum { MOST_NAMES = 12, MOST_BYTES = 30 };
  for (size_t i = 0; i < plan->header.count && i < MOST_NAMES; i++) {
    const Span name = plan->header.items[i];
    error_append(error, "%s%.*s", i ? ", " : "; the columns are ",
                 name.length < MOST_BYTES ? (int)name.length : MOST_BYTES, name.text);
  }
  if (plan->header.count > MOST_NAMES)
    error_append(error, ", ...");
}

static void explain_no_position(const Plan *plan, Error *error) {
  const char *const *const names = AXIS_NAMES[!has(plan, "posx")];
  if (has(plan, names[AXIS_X]) && has(plan, names[AXIS_Y]) && !has(plan, names[AXIS_Z])) {
    error_set(error,
              "there is no column \"%s\", and a rect lies in the x-z plane; give --pos %s,,%s to "
              "take %s as the z axis",
              names[AXIS_Z], names[AXIS_X], names[AXIS_Y], names[AXIS_Y]);
    return;
  }
  error_set(error, "no position in posx,posy,posz or x,y,z; name its columns with --pos X,Y,Z");
  append_header(plan, error);
}

void plan_explain_absence(const Plan *plan, const Field *field, Error *error) {
  const TraceSettings *const settings = plan->query->settings;
  if (plan_has_column(plan, field)) {
    error_set(error, "this row has no \"%.*s\"; --missing hold or --missing skip allows that",
              SPAN_ARGS(field->name));
    return;
  }
  if (field->is_axis && !settings->position) {
    explain_no_position(plan, error);
    return;
  }
  if (field == &plan->time && !settings->time) {
    error_set(error, "no column \"time\" or \"t\"; name the time column with --time");
    append_header(plan, error);
    return;
  }
  error_set(error, "column \"%.*s\" not found", SPAN_ARGS(field->name));
  Suggestion suggestion = {.wrong = field->name};
  for (size_t i = 0; i < plan->header.count; i++)
    suggestion_consider(&suggestion, plan->header.items[i]);
  const size_t before = strlen(error->message);
  error_suggest(error, &suggestion);
  if (strlen(error->message) == before)
    append_header(plan, error);
}

static bool bind_field(Plan *plan, Field *field, Error *error) {
  field->notation = JSON_NOTATION;
  if (plan->is_json) {
    field->source = names_add(&plan->keys, field->name);
    return true;
  }
  const Match found = match(plan, field->name);
  field->source = found.place;
  if (found.count > 1)
    return FAIL(error, "%zu columns are called \"%.*s\"", found.count, SPAN_ARGS(field->name));
  if (found.count || field->kind == COLUMN_ANY)
    return true;
  plan_explain_absence(plan, field, error);
  return false;
}

static bool add_field(Plan *plan, Field field, Error *error) {
  PUSH(plan->fields, field);
  return bind_field(plan, &plan->fields.items[plan->fields.count - 1], error);
}

// A column T may well be a temperature, so it is the time only for a query that needs one.
static const char *default_time(const Plan *plan) {
  if (has(plan, "time"))
    return "time";
  if (match_exactly(&plan->header, span_of("t")).count ||
      (plan->query->needs_time && has(plan, "t")))
    return "t";
  return plan->is_json || plan->query->needs_time ? "time" : NULL;
}

static bool bind_time(Plan *plan, Error *error) {
  const char *const given = plan->query->settings->time;
  const char *const name = given ? given : default_time(plan);
  plan->counts_rows = given && !*given;
  plan->time = (Field){.name = span_of(name ? name : ""), .source = NO_SOURCE};
  return !plan->time.name.length || bind_field(plan, &plan->time, error);
}

static bool bind_split(Plan *plan, bool split, Error *error) {
  const char *const given = plan->query->settings->split;
  plan->split = (Field){.name = span_of(given ? given : "trace"), .source = NO_SOURCE};
  if (!split || !plan->split.name.length || (!given && !plan->is_json && !has(plan, "trace")))
    return true;
  return bind_field(plan, &plan->split, error);
}

// A floor plan may leave out the height.
static void default_axes(const Plan *plan, Span names[AXES]) {
  const char *const *const defaults = AXIS_NAMES[!has(plan, "posx")];
  for (int axis = 0; axis < AXES; axis++)
    names[axis] = span_of(defaults[axis]);
  if (!has(plan, defaults[AXIS_Y]) && has(plan, defaults[AXIS_Z]))
    names[AXIS_Y] = span_of("");
}

static bool bind_axes(Plan *plan, Error *error) {
  Span names[AXES];
  if (plan->query->settings->position)
    trace_settings_axes(plan->query->settings, names);
  else
    default_axes(plan, names);
  for (int axis = 0; axis < AXES; axis++) {
    const bool used = plan->query->needs_position && names[axis].length;
    plan->axes[axis] = used ? plan->fields.count : NO_SOURCE;
    if (used && !add_field(plan, (Field){.name = names[axis], .is_axis = true}, error))
      return false;
  }
  return true;
}

// A CSV header may repeat a name, so these are bound by their places.
static void add_all_columns(Plan *plan) {
  const size_t time = match(plan, plan->time.name).place;
  const size_t split = match(plan, plan->split.name).place;
  for (size_t i = 0; i < plan->header.count; i++) {
    const Span name = plan->header.items[i];
    if (i == time || i == split || !name.length)
      continue;
    PUSH(plan->columns, (Column){name, COLUMN_ANY});
    PUSH(plan->fields, (Field){name, COLUMN_ANY, plan->is_json ? names_add(&plan->keys, name) : i,
                               JSON_NOTATION});
  }
}

bool plan_make(Plan *plan, const TraceQuery *query, const Spans *header, bool is_json, bool split,
               Error *error) {
  plan->query = query;
  plan->is_json = is_json;
  for (size_t i = 0; i < header->count; i++)
    PUSH(plan->header, keep(plan, header->items[i]));
  if (!bind_time(plan, error) || !bind_split(plan, split, error))
    return false;
  if (query->all_columns)
    add_all_columns(plan);
  for (size_t i = 0; i < query->column_count && !query->all_columns; i++) {
    const Column column = query->columns[i];
    PUSH(plan->columns, column);
    if (!add_field(plan, (Field){.name = column.name, .kind = column.kind}, error))
      return false;
  }
  return bind_axes(plan, error);
}

void plan_keep_only_split(Plan *plan) {
  plan->columns.count = plan->fields.count = 0;
  plan->time.source = NO_SOURCE;
  if (plan->is_json) {
    names_free(&plan->keys);
    plan->keys = (Names){0};
    plan->split.source = names_add(&plan->keys, plan->split.name);
  }
  for (int axis = 0; axis < AXES; axis++)
    plan->axes[axis] = NO_SOURCE;
}

void plan_free(Plan *plan) {
  names_free(&plan->spellings);
  free(plan->header.items);
  names_free(&plan->keys);
  free(plan->columns.items);
  free(plan->fields.items);
  *plan = (Plan){0};
}

size_t plan_matches(const TraceQuery *query, const Spans *header, bool *complete) {
  Plan plan = {0};
  Error ignored;
  *complete = plan_make(&plan, query, header, false, true, &ignored);
  size_t count =
      has(&plan, query->settings->time ? query->settings->time : "time") || has(&plan, "t");
  for (size_t i = 0; i < query->column_count; i++)
    count += match(&plan, query->columns[i].name).count > 0;
  Span axes[AXES];
  trace_settings_axes(query->settings, axes);
  for (int axis = 0; axis < AXES && query->needs_position; axis++)
    count += (axes[axis].length && match(&plan, axes[axis]).count) ||
             has(&plan, AXIS_NAMES[0][axis]) || has(&plan, AXIS_NAMES[1][axis]);
  plan_free(&plan);
  return count;
}
