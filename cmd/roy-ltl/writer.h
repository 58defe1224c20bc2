// Writes the records as they are, as text or CSV, or summed up as a suite.
#ifndef ROY_LTL_WRITER_H
#define ROY_LTL_WRITER_H

#include "roy-ltl/suite.h"

typedef struct {
  const Requirements *requirements;
  Format format;
  Suite *suite; // with --suite
  Records table;
  JsonParser *parser;
  Ruling *rulings;
  Buffer label;
} Writer;

void writer_start(Writer *writer, const Requirements *requirements);

// Takes whole lines that lie in a Buffer.
bool writer_add(Writer *writer, Span records, Error *error);

bool writer_finish(Writer *writer, Error *error);
void writer_free(Writer *writer);

#endif
