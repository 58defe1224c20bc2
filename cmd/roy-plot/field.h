// A column of values from the data: numbers, or the numbers of its distinct texts. Starts as {0}.
#ifndef ROY_PLOT_FIELD_H
#define ROY_PLOT_FIELD_H

#include "core/json.h"
#include "roy-plot/figure.h"

typedef struct {
  ARRAY(double) values; // NaN where a row has none
  Names texts;          // in use if its first value was no number
  bool has_value, varies;
  double first;
} Field;

// `number` is NaN where the text is no number. Rows come in ascending order, and may be skipped.
void field_set(Field *field, size_t row, double number, Span text);
void field_set_json(Field *field, size_t row, const Json *value);

double field_at(const Field *field, size_t row);

// Gives the scale the field's texts, if it has any.
void field_name_scale(const Field *field, Scale *scale);

// Fields by name. Starts as {0}.
typedef struct {
  Names names;
  ARRAY(Field) items;
} Fields;

// Made if need be; valid until another is made.
Field *fields_get(Fields *fields, Span name);

// `what` is for the message: "input", "column".
bool fields_find(const Fields *fields, const char *name, const char *what, size_t *index,
                 Error *error);

void fields_free(Fields *fields);

// A record's number, or NaN.
double number_at(const Json *record, const char *key);

#endif
