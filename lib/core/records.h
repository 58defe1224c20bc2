// The record writer. A command builds each answer once, as JSON; text and CSV are views of it.
#ifndef ROY_CORE_RECORDS_H
#define ROY_CORE_RECORDS_H

#include "core/json.h"
#include "core/json_write.h"

// FORMAT_AUTO is text on a terminal and NDJSON elsewhere.
typedef enum { FORMAT_AUTO = -1, FORMAT_TEXT, FORMAT_NDJSON, FORMAT_CSV } Format;

Format format_resolve(Format format);

// Set the first four fields and leave the rest zero.
typedef struct {
  Format format;

  // The CSV view: paths for json_at, NULL-terminated. A nested value is written as JSON.
  const char *const *columns;

  // The text view: appends whole lines for one record.
  void (*describe)(void *context, const Json *record, Buffer *out);
  void *context;

  Buffer pending;
  JsonParser *parser;
  bool has_header;
} Records;

// Opens a record, with its kind unless that is NULL. Add fields to the buffer with put_*.
Buffer *record_begin(Records *records, const char *kind);

// Closes the record and writes it to standard output.
bool record_end(Records *records, Error *error);

void records_free(Records *records);

#endif
