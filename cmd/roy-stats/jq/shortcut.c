#include "shortcut.h"

#include "short_names.h"
#include "words.h"

#include "core/number.h"

#include <math.h>

static bool read_path(const char **at, Shortcut *shortcut, Comparison *comparison) {
  comparison->first_key = shortcut->keys.count;
  for (; starts_path(*at); comparison->key_count++) {
    ++*at;
    PUSH(shortcut->keys, take_word(at));
  }
  *at = skip_spaces(*at);
  return comparison->key_count > 0;
}

static bool read_sign(const char **at, Comparison *comparison) {
  const char sign = **at;
  if (!sign || !strchr("<>=!", sign))
    return false;
  const bool has_equals = (*at)[1] == '=';
  comparison->if_less = sign == '<' || sign == '!';
  comparison->if_greater = sign == '>' || sign == '!';
  comparison->if_equal = has_equals && sign != '!';
  *at = skip_spaces(*at + 1 + has_equals);
  return has_equals || sign == '<' || sign == '>';
}

static bool read_number(const char **at, double *number) {
  const Span digits = {*at, strspn(*at, "0123456789.eE+-")};
  *at += digits.length;
  return isdigit((unsigned char)digits.text[digits.text[0] == '-']) &&
         number_parse(digits, number) && isfinite(*number);
}

static bool read_literal(const char **at, Comparison *comparison) {
  const char *const start = *at;
  if (*start == '"') {
    comparison->is_string = true;
    comparison->string = (Span){start + 1, strcspn(start + 1, "\"\\")};
    *at = start + 1 + comparison->string.length;
    for (const char *c = start + 1; c < *at; c++)
      if (!isprint((unsigned char)*c))
        return false;
    return *(*at)++ == '"';
  }
  return read_number(at, &comparison->number);
}

static bool read_bins(const char *at, Shortcut *shortcut) {
  if (*at == '*' || *at == '/') {
    double *const scale = *at == '*' ? &shortcut->factor : &shortcut->divisor;
    at = skip_spaces(at + 1);
    if (!read_number(&at, scale) || *scale == 0)
      return false;
    at = skip_spaces(at);
  }
  if (*at != '|')
    return false;
  at = skip_spaces(at + 1);
  return span_is(take_word(&at), "floor") && !*skip_spaces(at);
}

static ShortcutForm read_program(const char *at, Shortcut *shortcut) {
  for (bool after_or = false;;) {
    PUSH(shortcut->comparisons, (Comparison){.after_or = after_or});
    Comparison *const comparison = &shortcut->comparisons.items[shortcut->comparisons.count - 1];
    at = skip_spaces(at);
    if (!read_path(&at, shortcut, comparison))
      return FORM_OTHER;
    if (shortcut->comparisons.count == 1 && (!*at || read_bins(at, shortcut)))
      return *at ? FORM_BINS : FORM_PATH;
    if (!read_sign(&at, comparison) || !read_literal(&at, comparison))
      return FORM_OTHER;
    at = skip_spaces(at);
    if (!*at)
      return FORM_COMPARISONS;
    const Span joint = take_word(&at);
    after_or = span_is(joint, "or");
    if (!after_or && !span_is(joint, "and"))
      return FORM_OTHER;
  }
}

Shortcut shortcut_of(const char *program) {
  Shortcut shortcut = {.factor = 1, .divisor = 1};
  shortcut.form = read_program(program, &shortcut);
  return shortcut;
}

void shortcut_free(Shortcut *shortcut) {
  free(shortcut->comparisons.items);
  free(shortcut->keys.items);
  buffer_free(&shortcut->text);
}

// NULL where jq would raise an error.
static const Json *follow(const Shortcut *shortcut, const Comparison *comparison,
                          const Parsed *result) {
  static const Json null = {.type = JSON_NULL, .text = {"null", 4}, .size = 1};
  const Json *at = result->record;
  for (size_t i = 0; i < comparison->key_count; i++) {
    if (at->type != JSON_OBJECT)
      return at->type == JSON_NULL ? at : NULL;
    at = member_of(at, i ? NULL : &result->parts, shortcut->keys.items[comparison->first_key + i]);
    if (!at)
      return &null;
  }
  return at;
}

static bool finite_number(const Json *value, double *number) {
  return json_is(value, JSON_NUMBER) && number_parse(value->text, number) && isfinite(*number);
}

static bool compare(const Comparison *comparison, const Json *value, bool *holds) {
  int order = 0;
  double number = NAN;
  if (comparison->is_string && json_is(value, JSON_STRING))
    order = span_compare(value->text, comparison->string);
  else if (!comparison->is_string && finite_number(value, &number))
    order = (number > comparison->number) - (number < comparison->number);
  else
    return false;
  *holds = order < 0 ? comparison->if_less : order ? comparison->if_greater : comparison->if_equal;
  return true;
}

static bool run_comparisons(const Shortcut *shortcut, const Parsed *result, Json *value) {
  const Comparison *const first = shortcut->comparisons.items;
  bool holds = true;
  for (const Comparison *next = first; next < first + shortcut->comparisons.count; next++) {
    if (next->after_or && holds)
      break;
    if ((holds || next->after_or) && !compare(next, follow(shortcut, next, result), &holds))
      return false;
  }
  *value = (Json){
      .type = holds ? JSON_TRUE : JSON_FALSE, .text = span_of(holds ? "true" : "false"), .size = 1};
  return true;
}

static bool run_bins(Shortcut *shortcut, const Json *found, Json *value) {
  double number = NAN;
  if (!finite_number(found, &number))
    return false;
  shortcut->text.length = 0;
  buffer_add_number(&shortcut->text, floor(number * shortcut->factor / shortcut->divisor));
  *value = (Json){.type = JSON_NUMBER, .text = buffer_span(&shortcut->text), .size = 1};
  return true;
}

bool shortcut_run(Shortcut *shortcut, const Parsed *result, Json *value) {
  if (shortcut->form == FORM_OTHER)
    return false;
  if (shortcut->form == FORM_COMPARISONS)
    return run_comparisons(shortcut, result, value);
  const Json *const found = follow(shortcut, shortcut->comparisons.items, result);
  if (shortcut->form == FORM_BINS)
    return run_bins(shortcut, found, value);
  // libjq gives a nested value its canonical form.
  if (!found || found->type == JSON_OBJECT || found->type == JSON_ARRAY)
    return false;
  *value = *found;
  return true;
}
