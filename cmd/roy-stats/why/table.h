// The inputs of a group's results, by column. A cell is a number or a level: a string, or any other
// value that is not a finite number. An input that a result lacks has the level null there.
#ifndef ROY_STATS_WHY_TABLE_H
#define ROY_STATS_WHY_TABLE_H

#include "roy-stats/observe.h"

#include "core/names.h"

enum { MAX_INPUTS = 1000, MAX_LEVELS = 100, NO_LEVEL = 255 };

typedef struct {
  ARRAY(double) numbers; // NaN for a level; empty if there is no number
  ARRAY(uint8_t) levels; // NO_LEVEL for a number; empty if there is no level
  Names level_names;     // JSON
  size_t rows;
  bool too_many_levels; // its cells are then not kept
} Column;

// Starts as {0} and owns its cells.
typedef struct {
  Names names;
  ARRAY(Column) columns;
  size_t rows;
} Table;

bool table_add_row(Table *table, const Batch *batch, const Observation *seen, Error *error);
void table_free(Table *table);

static inline unsigned column_level(const Column *column, size_t row) {
  return column->levels.count ? column->levels.items[row] : NO_LEVEL;
}

#endif
