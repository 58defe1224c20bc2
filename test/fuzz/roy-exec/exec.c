// Any bytes as a file for --resume, as a job line, and as an executor's reply. Nothing is run.
#include "../fuzz.h"
#include "roy-exec/status.h"
#include "roy-exec/stored.h"

static void scan_as_stored(const char *path) {
  Logfile file;
  StoredIndex index = {0};
  Error error;
  if (logfile_open(&file, path, &error) && stored_scan(&index, &file, false, &error)) {
    stored_sort(&index);
    for (size_t i = 0; i < index.results.count; i++)
      if (!stored_find(&index, index.results.items[i].experiment, index.results.items[i].id))
        abort();
  }
  stored_free(&index);
  logfile_close(&file);
}

// Whatever is accepted must give a result that can be read back.
static void answer(const Frame *frame, const Json *input, const Json *reply) {
  Job job = {0};
  Task task = {.program = &frame->shared->recipe.program, .data = &job};
  Error error;
  job_begin(&task, frame, input->text);
  job_add_variables(&task.outcome.err, input);
  if (!status_from_reply(&task, reply, KEEP_ALL, &error)) {
    outcome_set(&task.outcome, OUTCOME_BAD_OUTPUT, 0, "%s", error.message);
    status_from_fault(&task);
  }
  status_end_line(&task);
  JsonParser *const parser = json_parser_new();
  const RecordParts parts = record_parts(json_parse(parser, buffer_span(&task.answer), &error));
  if (!record_is_result(&parts) || !result_check(&parts, &error))
    abort();
  json_parser_free(parser);
  buffer_free(&task.request);
  buffer_free(&task.answer);
  outcome_free(&task.outcome);
}

// The first match learns the input's shape and the second uses it; both must agree with the parser.
static void match_again(Frame *frame, Span text, const Json *input) {
  const uint64_t id = frame_take_input(frame, input).id;
  JsonParser *const parser = json_parser_new();
  JobInput matched;
  for (int i = 0; i < 2; i++)
    if (!frame_match(frame, text, parser, &matched) || matched.id != id)
      abort();
  json_parser_free(parser);
}

static void read_as_job(Span text, const Json *line) {
  const RecordParts parts = record_parts(line);
  const Settings settings = {0};
  SharedRecipe shared = {.users = 1};
  Error error;
  recipe_read(&shared.recipe, parts.run, &settings, &error);
  if (!shared.recipe.program.folder)
    shared.recipe.program.folder = span_copy(span_of("/"));
  if (parts.input) {
    Frame frame = {0};
    frame_set(&frame, text, line, &parts, &(Choice){.shared = &shared});
    answer(&frame, parts.input, parts.output ? parts.output : line);
    match_again(&frame, text, parts.input);
    frame_free(&frame);
  }
  recipe_free(&shared.recipe);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer text = {0};
  buffer_add(&text, (Span){(const char *)data, size});
  scan_as_stored(fuzz_file(data, size));
  Error error;
  FailCodes codes;
  fail_codes_parse(&codes, buffer_string(&text), &error);
  JsonParser *const parser = json_parser_new();
  buffer_add_char(&text, '\n');
  const Span source = {text.text, size};
  const Json *const line = json_parse(parser, source, &error);
  if (line)
    read_as_job(source, line);
  json_parser_free(parser);
  buffer_free(&text);
  return 0;
}
