#include "core/records.h"

#include "core/number.h"
#include "core/output.h"
#include "core/text.h"

#include <csv.h>

Format format_resolve(Format format) {
  if (format != FORMAT_AUTO)
    return format;
  return output_is_terminal() ? FORMAT_TEXT : FORMAT_NDJSON;
}

// A spreadsheet would run text that starts with one of these as a formula.
static bool looks_like_formula(Span text) {
  double number;
  return text.length && text.text[0] && strchr("=+-@\t\r", text.text[0]) &&
         !number_parse(text, &number);
}

static void add_cell_text(Buffer *out, Span text) {
  Buffer cell = {0};
  if (looks_like_formula(text))
    buffer_add_char(&cell, '\'');
  if (output_is_terminal())
    text_add(&cell, text);
  else
    buffer_add(&cell, text);
  if (strcspn(buffer_string(&cell), ",;\"\t\r\n") == cell.length) {
    buffer_add(out, buffer_span(&cell));
  } else {
    const size_t room = 2 * cell.length + 2;
    char *const end = buffer_room(out, room);
    out->length += csv_write(end, room, cell.text, cell.length);
  }
  buffer_free(&cell);
}

static void add_cell(Buffer *out, const Json *value) {
  if (!value || value->type == JSON_NULL)
    return;
  if (value->type == JSON_NUMBER || json_is_boolean(value))
    buffer_add(out, value->text);
  else
    add_cell_text(out, value->text);
}

// The header when there is no record.
static void add_csv_row(const Records *records, const Json *record, Buffer *out) {
  for (const char *const *column = records->columns; *column; column++) {
    if (column != records->columns)
      buffer_add_char(out, ',');
    if (record)
      add_cell(out, json_at(record, *column));
    else
      add_cell_text(out, span_of(*column));
  }
  buffer_add_char(out, '\n');
}

Buffer *record_begin(Records *records, const char *kind) {
  records->format = format_resolve(records->format);
  records->pending.length = 0;
  put_object(&records->pending, NULL);
  if (kind)
    put_text(&records->pending, "kind", kind);
  return &records->pending;
}

static bool add_view(Records *records, Buffer *out, Error *error) {
  if (!records->parser)
    records->parser = json_parser_new();
  const Json *const record = json_parse(records->parser, buffer_span(&records->pending), error);
  if (!record)
    return false;
  if (records->format == FORMAT_TEXT) {
    records->describe(records->context, record, out);
    return true;
  }
  if (!records->has_header)
    add_csv_row(records, NULL, out);
  records->has_header = true;
  add_csv_row(records, record, out);
  return true;
}

bool record_end(Records *records, Error *error) {
  Buffer *const out = output_buffer();
  end_object(&records->pending);
  if (records->format != FORMAT_NDJSON)
    return add_view(records, out, error) && output_commit(error);
  buffer_add(out, buffer_span(&records->pending));
  buffer_add_char(out, '\n');
  return output_commit(error);
}

void records_free(Records *records) {
  buffer_free(&records->pending);
  json_parser_free(records->parser);
  records->parser = NULL;
}
