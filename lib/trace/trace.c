// Opens an input and tells from its first lines what it holds.
#include "trace/trace.h"

#include "campaign/result.h"
#include "trace/json_rows.h"
#include "trace/table.h"

#include <inttypes.h>
#include <sys/stat.h>

// Below this, starting threads costs more than they save.
enum { SMALL_FILE_BYTES = 128 << 10 };

typedef struct {
  const TraceQuery *query;
  bool is_one_trace; // a result's trace: rows do not split it, and it holds no results
  Lines *lines;
  Buffer head, block;
  bool ended;
  size_t threads;
  JsonParser *parser;
  Plan plan;
  Router router;
} Input;

static bool read_more(Input *input, Error *error) {
  Buffer *const target = input->head.length ? &input->block : &input->head;
  const ReadStatus status = lines_block(input->lines, target, error);
  if (status == READ_OK && target != &input->head)
    buffer_add(&input->head, buffer_span(target));
  input->ended = status != READ_OK;
  return status != READ_FAILED;
}

static Lines *rest_of(const Input *input) { return input->ended ? NULL : input->lines; }

// Hands a failure to read on as the trace's fault.
static bool fail_trace(Input *input, uint64_t line, const Error *error) {
  if (error->reader_gone)
    return false;
  router_fail(&input->router, line, error->message);
  return true;
}

// Lines that end in CR alone come from the line reader as one.
static void mend_line_ends(Buffer *text) {
  Span rest = buffer_span(text);
  const Span line = block_take_line(&rest);
  if (span_trim(rest).length || !memchr(line.text, '\r', line.length))
    return;
  for (size_t i = 0; i < text->length; i++)
    if (text->text[i] == '\r' && i < line.length)
      text->text[i] = '\n';
}

static bool check_is_text(Span head, Error *error) {
  if (span_starts_with(head, "PK\3\4"))
    return FAIL(error, "this is a workbook or a zip archive; save the table as CSV");
  return true;
}

static bool find_layout(Input *input, CsvLayout *layout, Error *error) {
  const TraceQuery *const query = input->query;
  while (!csv_find_layout(buffer_span(&input->head), input->ended, query, layout))
    if (!read_more(input, error))
      return false;
  while (!query->live && !input->ended &&
         input->head.length <= layout->body_offset + CSV_SAMPLE_BYTES &&
         csv_wants_sample(buffer_span(&input->head), layout, query))
    if (!read_more(input, error))
      return false;
  return true;
}

static bool read_table(Input *input, Span head, const CsvLayout *layout, Error *error) {
  if (input->router.is_scout)
    plan_keep_only_split(&input->plan);
  return table_read(head, rest_of(input), layout, input->threads, &input->router, error);
}

static bool read_csv(Input *input, Error *error) {
  CsvLayout layout;
  if (!check_is_text(buffer_span(&input->head), error) || !find_layout(input, &layout, error))
    return fail_trace(input, 0, error);
  const Span head = buffer_span(&input->head);
  if (!layout.least_width)
    return true;
  if (!csv_make_plan(head, &layout, input->query, !input->is_one_trace, &input->plan, error))
    return fail_trace(input, layout.header_line, error);
  input->router.lines = layout.lines_before_body;
  const Span body = {head.text + layout.body_offset, head.length - layout.body_offset};
  return read_table(input, body, &layout, error);
}

static bool take_result(const Input *input, const Json *record, uint64_t line, Error *error) {
  const TraceSink *const sink = input->router.sink;
  const char *const file = input->router.file;
  if (sink->result)
    return sink->result(sink->context, record, file, line, error);
  const RecordParts parts = record_parts(record);
  if (!record_is_result(&parts) || parts.error)
    return true;
  Buffer place = {0};
  buffer_printf(&place, "%s:%" PRIu64, file, line);
  const bool read = trace_read_value(json_get(parts.aux, "trace"), buffer_string(&place),
                                     input->query, sink, error);
  buffer_free(&place);
  return read;
}

static bool read_results(Input *input, Error *error) {
  for (uint64_t number = 0; input->head.length;) {
    for (Span rest = buffer_span(&input->head); rest.length;) {
      const Span line = block_take_line(&rest);
      number++;
      if (!span_trim(line).length)
        continue;
      const Json *const record = json_parse(input->parser, line, error);
      if (!record) {
        error_locate(error, input->router.file, number);
        return false;
      }
      if (!take_result(input, record, number, error))
        return false;
    }
    input->head.length = 0;
    if (!input->ended && !read_more(input, error))
      return false;
  }
  return true;
}

// The first line that is an object, since a capture may start in the middle of one.
static const Json *first_record(Input *input) {
  input->parser = json_parser_new();
  Error ignored;
  for (Span rest = buffer_span(&input->head); rest.length;) {
    const Json *const record = json_parse(input->parser, block_take_line(&rest), &ignored);
    if (json_is(record, JSON_OBJECT))
      return record;
  }
  return NULL;
}

static bool read_json(Input *input, Error *error) {
  const Json *const first = first_record(input);
  const TraceSink *const sink = input->router.sink;
  const RecordParts parts = record_parts(first);
  if (!input->is_one_trace && (record_is_result(&parts) || (sink->claims && sink->claims(first))))
    return read_results(input, error);
  json_make_plan(&input->plan, input->query, first, !input->is_one_trace);
  return read_table(input, buffer_span(&input->head), NULL, error) &&
         router_finish(&input->router, error);
}

static bool any_resumes(const Router *router);

static bool open_input(Input *input, const char *path, Error *error) {
  input->lines = lines_open_records(path, error);
  if (!input->lines)
    return false;
  struct stat status;
  const bool is_regular =
      fstat(lines_descriptor(input->lines), &status) == 0 && S_ISREG(status.st_mode);
  input->router.file = lines_name(input->lines);
  input->router.may_wait = !is_regular;
  input->router.any_resumes = is_regular && !input->router.is_scout ? any_resumes : NULL;
  input->threads =
      is_regular && status.st_size < SMALL_FILE_BYTES ? 1 : input->query->settings->threads;
  while (!input->ended && !span_trim(buffer_span(&input->head)).length)
    if (!read_more(input, error))
      return false;
  return true;
}

// Even below a banner or a torn line, so that the message is about that line.
static bool holds_json(Span head) {
  enum { MOST_LINES = 5 };
  head = span_trim(head);
  bool found = span_starts_with(head, "{");
  for (int i = 0; i < MOST_LINES && !found; i++) {
    const Span line = block_take_line(&head);
    found = span_starts_with(line, "{\"") && span_ends_with(line, "}");
  }
  return found;
}

static bool read_input(Input *input, const char *path, Error *error) {
  if (!open_input(input, path, error))
    return fail_trace(input, 0, error) && router_finish(&input->router, error);
  mend_line_ends(&input->head);
  if (holds_json(buffer_span(&input->head)))
    return read_json(input, error);
  return read_csv(input, error) && router_finish(&input->router, error);
}

static void input_free(Input *input) {
  router_free(&input->router);
  plan_free(&input->plan);
  json_parser_free(input->parser);
  buffer_free(&input->head);
  buffer_free(&input->block);
  lines_close(input->lines);
}

static bool ignore_rows(void *context, Trace *trace, const Rows *rows, Error *error) {
  (void)context, (void)trace, (void)rows, (void)error;
  return true;
}

static bool ignore_end(void *context, Trace *trace, const Error *fault, Error *error) {
  (void)context, (void)trace, (void)fault, (void)error;
  return true;
}

// What is wrong with the file, the real reading will say.
static bool any_resumes(const Router *router) {
  static const TraceSink sink = {.rows = ignore_rows, .end = ignore_end};
  const char *const path = strcmp(router->name, "-") == 0 ? "/dev/stdin" : router->name;
  Input scout = {router->plan->query, .plan.query = router->plan->query};
  scout.router = (Router){&scout.plan, &sink, path, .file = path, .is_scout = true};
  Error ignored = {0};
  read_input(&scout, path, &ignored);
  const bool resumes = scout.router.interleaved;
  input_free(&scout);
  return resumes;
}

static bool read_file(const char *path, bool is_one_trace, const TraceQuery *query,
                      const TraceSink *sink, Error *error) {
  Input input = {query, is_one_trace, .plan.query = query};
  input.router = (Router){&input.plan, sink, path, .file = path};
  error->reader_gone = false;
  const bool read = read_input(&input, path, error);
  input_free(&input);
  return read;
}

bool trace_read_file(const char *path, const TraceQuery *query, const TraceSink *sink,
                     Error *error) {
  return read_file(path, false, query, sink, error);
}

static bool read_array(const Json *array, Plan *plan, Router *router, Error *error) {
  json_make_plan(plan, plan->query, array->count ? array + 1 : NULL, false);
  JsonRows rows = {0};
  Chunk chunk = {.plan = plan};
  JSON_EACH(row, array)
    json_rows_add(&rows, row, ++chunk.line_count, &chunk);
  const bool taken = router_take(router, &chunk, error);
  chunk_free(&chunk);
  json_rows_free(&rows);
  return taken;
}

// "-" would take the rows from the very stream that brings the results.
static bool is_file_name(Span name) {
  return name.length && !span_is(name, "-") && !memchr(name.text, 0, name.length);
}

bool trace_read_value(const Json *value, const char *place, const TraceQuery *query,
                      const TraceSink *sink, Error *error) {
  if (is_file_name(json_string(value))) {
    char *const path = span_copy(value->text);
    const bool read = read_file(path, true, query, sink, error);
    free(path);
    return read;
  }
  Buffer file = {0};
  buffer_printf(&file, "%s: aux.trace", place);
  Plan plan = {.query = query};
  Router router = {&plan, sink, place, .file = buffer_string(&file)};
  const bool is_array = json_is(value, JSON_ARRAY);
  if (!is_array)
    router_fail(&router, 0, value ? "not a list of rows or a file's name" : "the result has none");
  const bool read =
      (!is_array || read_array(value, &plan, &router, error)) && router_finish(&router, error);
  router_free(&router);
  plan_free(&plan);
  buffer_free(&file);
  return read;
}
