// Trace rows: one for each step of a run, with the simulator's state flattened into it.
#ifndef ROY_AST_ROWS_H
#define ROY_AST_ROWS_H

#include "core/names.h"
#include "core/records.h"
#include "episode.h"

typedef struct {
  Records records;
  JsonParser *parser;
  Buffer state, key;
  Names fields;                // of the first row: a CSV header cannot change afterwards
  ARRAY(const char *) columns; // the same, as the record writer takes them
} Rows;

Rows rows_start(Format format);
bool rows_write(Rows *rows, const char *trace, const Episode *episode, Side side, Error *error);
void rows_free(Rows *rows);

#endif
