#include "roy-plot/field.h"

#include <math.h>

void field_set(Field *field, size_t row, double number, Span text) {
  if ((isnan(number) && text.length == 0) || row < field->values.count)
    return;
  if (field->texts.count || (!field->has_value && isnan(number)))
    number = (double)names_add(&field->texts, text);
  if (!field->has_value)
    field->first = number;
  field->has_value = true;
  field->varies |= number != field->first;
  while (field->values.count < row)
    PUSH(field->values, NAN);
  PUSH(field->values, number);
}

void field_set_json(Field *field, size_t row, const Json *value) {
  double number;
  if (!json_is(value, JSON_NULL))
    field_set(field, row, json_number(value, &number) ? number : NAN, value->text);
}

double field_at(const Field *field, size_t row) {
  return row < field->values.count ? field->values.items[row] : NAN;
}

void field_name_scale(const Field *field, Scale *scale) {
  for (size_t i = 0; i < field->texts.count; i++)
    names_add(&scale->categories, field->texts.items[i]);
}

Field *fields_get(Fields *fields, Span name) {
  const size_t index = names_add(&fields->names, name);
  if (index == fields->items.count)
    PUSH(fields->items, (Field){0});
  return &fields->items.items[index];
}

bool fields_find(const Fields *fields, const char *name, const char *what, size_t *index,
                 Error *error) {
  *index = names_find(&fields->names, span_of(name));
  if (*index != NAME_ABSENT)
    return true;
  error_set(error, "%s \"%s\" not found", what, name);
  names_suggest(&fields->names, span_of(name), error);
  return false;
}

void fields_free(Fields *fields) {
  for (size_t i = 0; i < fields->items.count; i++) {
    free(fields->items.items[i].values.items);
    names_free(&fields->items.items[i].texts);
  }
  free(fields->items.items);
  names_free(&fields->names);
}

double number_at(const Json *record, const char *key) {
  double number;
  return json_number(json_get(record, key), &number) ? number : NAN;
}
