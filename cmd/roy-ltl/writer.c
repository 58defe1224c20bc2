#include "roy-ltl/writer.h"

#include "core/output.h"
#include "roy-ltl/report.h"

// The first column is only there with --follow.
static const char *const columns[] = {"kind",      "trace",      "pred",   "verdict", "vacuous",
                                      "truncated", "robustness", "row",    "line",    "time",
                                      "part",      "holds",      "values", "error",   NULL};

void writer_start(Writer *writer, const Requirements *requirements) {
  const LtlSettings *const settings = requirements->settings;
  *writer = (Writer){.requirements = requirements,
                     .format = format_resolve(settings->format),
                     .suite = settings->suite ? suite_new(requirements) : NULL,
                     .table = {FORMAT_CSV, columns + !settings->follow},
                     .parser = json_parser_new(),
                     .rulings = allocate(requirements->list.count, sizeof *writer->rulings)};
}

static void put_fields(Buffer *out, const Json *object) {
  JSON_EACH(field, object)
    put_member(out, field);
}

static bool write_table_rows(Writer *writer, const Ruling *rulings, Span fault, Error *error) {
  const Names *const names = &writer->requirements->names;
  for (size_t i = 0; i < names->count; i++) {
    Buffer *const out = record_begin(&writer->table, "result");
    put_string(out, "trace", buffer_span(&writer->label));
    put_string(out, "pred", names->items[i]);
    if (rulings) {
      put_json(out, "verdict", rulings[i].verdict);
      put_boolean(out, "vacuous", rulings[i].vacuous);
      put_boolean(out, "truncated", rulings[i].truncated);
      put_json(out, "robustness", rulings[i].robustness);
      put_fields(out, rulings[i].why);
    } else {
      put_string(out, "error", fault);
    }
    if (!record_end(&writer->table, error))
      return false;
  }
  return true;
}

static bool write_result(Writer *writer, const RecordParts *parts, Error *error) {
  const Names *const names = &writer->requirements->names;
  const Ruling *const rulings = parts->error ? NULL : writer->rulings;
  const Span fault = parts->error ? fault_message(parts) : span_of("");
  trace_label(&writer->label, parts);
  if (rulings)
    rulings_read(parts, names, writer->rulings);
  if (writer->suite)
    suite_add(writer->suite, buffer_span(&writer->label), rulings);
  else if (writer->format == FORMAT_TEXT)
    report_trace(output_buffer(), buffer_span(&writer->label), names, rulings, fault);
  else
    return write_table_rows(writer, rulings, fault, error);
  return true;
}

// A suite's table has no room for them.
static bool write_news(Writer *writer, const Json *record, Error *error) {
  if (writer->format == FORMAT_TEXT) {
    report_news(output_buffer(), record);
  } else if (writer->format == FORMAT_NDJSON) {
    buffer_add(output_buffer(), record->text);
    buffer_add_char(output_buffer(), '\n');
  } else if (!writer->suite) {
    put_fields(record_begin(&writer->table, NULL), record);
    return record_end(&writer->table, error);
  }
  return true;
}

static bool write_line(Writer *writer, Span line, Error *error) {
  const Json *const record = json_parse(writer->parser, line, error);
  if (!record)
    return false;
  const RecordParts parts = record_parts(record);
  if (record_is_result(&parts))
    return write_result(writer, &parts, error);
  const Span kind = json_string(parts.kind);
  const bool is_news = writer->requirements->settings->follow &&
                       (span_is(kind, "verdict") || span_is(kind, "violation"));
  return !is_news || write_news(writer, record, error);
}

bool writer_add(Writer *writer, Span records, Error *error) {
  if (records.length == 0)
    return true;
  if (writer->format == FORMAT_NDJSON && !writer->suite)
    buffer_add(output_buffer(), records);
  else
    while (records.length)
      if (!write_line(writer, block_take_line(&records), error))
        return false;
  return output_commit(error);
}

bool writer_finish(Writer *writer, Error *error) {
  return !writer->suite || suite_write(writer->suite, writer->format, error);
}

void writer_free(Writer *writer) {
  suite_free(writer->suite);
  records_free(&writer->table);
  json_parser_free(writer->parser);
  free(writer->rulings);
  buffer_free(&writer->label);
}
