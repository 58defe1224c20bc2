#include "core/each_record.h"

#include "core/lines.h"

bool each_record(const Texts *files, bool (*take)(void *context, const Json *record, Error *error),
                 void *context, Error *error) {
  JsonParser *const parser = json_parser_new();
  ReadStatus status = READ_END;
  for (size_t i = 0; i < files->count && status == READ_END; i++) {
    Lines *const lines = lines_open_records(files->items[i], error);
    Span line;
    while ((status = lines ? lines_next(lines, &line, error) : READ_FAILED) == READ_OK) {
      const Json *const record = json_parse(parser, line, error);
      if (record && record->type != JSON_OBJECT)
        error_set(error, "expected a JSON object, found %s", json_type_name(record));
      if (!json_is(record, JSON_OBJECT) || !take(context, record, error)) {
        error_locate(error, lines_name(lines), lines_number(lines));
        break;
      }
    }
    lines_close(lines);
  }
  json_parser_free(parser);
  return status == READ_END;
}
