// States as trace rows, for runs and witnesses. A writer owns its keys and borrows its model.
#ifndef ROY_MODEL_ROWS_H
#define ROY_MODEL_ROWS_H

#include "model/model.h"

typedef struct {
  const Model *model;
  Buffer keys;  // `,"name":` for each variable, then each clock, and `"name"` for each action
  size_t *ends; // of those; a hidden one is empty
} RowWriter;

typedef struct {
  uint64_t step;
  double time;
  const RoyAction *action; // that led here; NULL on the first row, and where only time passed
  const RoyState *state;
} Row;

RowWriter rows_new(const Model *model);
void rows_free(RowWriter *writer);

// Adds a row's members to the object that is open.
void rows_put(const RowWriter *writer, Row row, Buffer *out);

// Whether this key is one of a row's own, and so cannot be a variable's.
bool row_owns_key(Span key);

#endif
