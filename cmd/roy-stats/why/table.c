#include "table.h"

#include "roy-stats/guess.h"

#include <math.h>

static void column_free(Column *column) {
  free(column->numbers.items);
  free(column->levels.items);
  names_free(&column->level_names);
}

static void add_cell(Column *column, double number, Span level) {
  const bool is_level = isnan(number);
  const size_t code =
      is_level && !column->too_many_levels ? names_add(&column->level_names, level) : NO_LEVEL;
  const size_t row = column->rows++;
  if (code == MAX_LEVELS) {
    column_free(column);
    *column = (Column){.rows = row + 1, .too_many_levels = true};
  }
  if (column->too_many_levels)
    return;
  while ((!is_level || column->numbers.count) && column->numbers.count <= row)
    PUSH(column->numbers, column->numbers.count == row ? number : NAN);
  while ((is_level || column->levels.count) && column->levels.count <= row)
    PUSH(column->levels, (uint8_t)(column->levels.count == row ? code : NO_LEVEL));
}

static void fill_absent(Column *column, size_t rows) {
  while (column->rows < rows)
    add_cell(column, NAN, span_of("null"));
}

bool table_add_row(Table *table, const Batch *batch, const Observation *seen, Error *error) {
  for (size_t i = 0; i < seen->input_count; i++) {
    const SeenInput *const input = &batch->inputs.items[seen->first_input + i];
    const Span name = batch_text(batch, input->name);
    const size_t index = names_add_guessing(&table->names, name, i);
    if (index == MAX_INPUTS)
      return FAIL(error, "--why takes at most %d inputs", MAX_INPUTS);
    if (index == table->columns.count)
      PUSH(table->columns, (Column){0});
    Column *const column = &table->columns.items[index];
    if (column->rows > table->rows)
      return FAIL(error, "input \"%.*s\" is given twice", SPAN_ARGS(name));
    fill_absent(column, table->rows);
    add_cell(column, input->number, batch_text(batch, input->level));
  }
  table->rows++;
  for (size_t i = 0; seen->input_count < table->columns.count && i < table->columns.count; i++)
    fill_absent(&table->columns.items[i], table->rows);
  return true;
}

void table_free(Table *table) {
  for (size_t i = 0; i < table->columns.count; i++)
    column_free(&table->columns.items[i]);
  free(table->columns.items);
  names_free(&table->names);
}
