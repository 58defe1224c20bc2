#include "observe.h"

#include "extract.h"

#include "core/lines.h"

static bool add_expression(Expressions *expressions, const char *option, const char *program,
                           Error *error) {
  Expression *const expression = expression_new(program, error);
  if (!expression) {
    error_prefix(error, "%s ", option);
    return false;
  }
  PUSH(*expressions, expression);
  return true;
}

bool observer_start(Observer *observer, const Settings *settings, Error *error) {
  *observer = (Observer){
      .settings = settings, .parser = json_parser_new(), .shapes = {extract_want, observer}};
  for (size_t i = 0; i < settings->definitions.count; i++)
    if (!add_expression(&observer->definitions, "--pred", settings->definitions.items[i].program,
                        error))
      return false;
  for (size_t i = 0; i < settings->by.count; i++)
    if (!add_expression(&observer->by, "--by", settings->by.items[i], error))
      return false;
  for (size_t i = 0; i < settings->measures.count; i++)
    if (!add_expression(&observer->measures, "--mean", settings->measures.items[i].program, error))
      return false;
  return true;
}

static void free_expressions(Expressions *expressions) {
  for (size_t i = 0; i < expressions->count; i++)
    expression_free(expressions->items[i]);
  free((void *)expressions->items);
}

void observer_free(Observer *observer) {
  free_expressions(&observer->definitions);
  free_expressions(&observer->by);
  free_expressions(&observer->measures);
  json_parser_free(observer->parser);
  shapes_free(&observer->shapes);
  buffer_free(&observer->spare);
  free(observer->batch.results.items);
  free(observer->batch.preds.items);
  free(observer->batch.numbers.items);
  free(observer->batch.inputs.items);
  buffer_free(&observer->batch.text);
}

// Other commands' records, such as roy-ltl's violations, may lie among results.
static bool pass_over(Batch *batch, const RecordParts *parts, Error *error) {
  const Span kind = json_string(parts->kind);
  if (parts->run || span_is(kind, "job"))
    return FAIL(error, "this is a job, not a result; run it through roy-exec first");
  if (kind.length == 0 || span_is(kind, "result"))
    return FAIL(error, "not a result: it needs the objects \"input\" and \"status\"");
  batch->other_records++;
  return true;
}

static bool observe_line(Observer *observer, Span *block, Error *error) {
  Span text;
  const Parsed *const known = shapes_match(&observer->shapes, block, &text);
  if (known)
    return extract_result(observer, known, text, error);
  text = block_take_line(block);
  if (span_trim(text).length == 0)
    return true;
  const Json *const record = json_parse(observer->parser, text, error);
  if (!record)
    return false;
  const Parsed parsed = {record, record_parts(record)};
  if (!record_is_result(&parsed.parts))
    return pass_over(&observer->batch, &parsed.parts, error);
  if (!result_check(&parsed.parts, error))
    return false;
  shapes_learn(&observer->shapes, (Span){text.text, (size_t)(block->text - text.text)});
  return extract_result(observer, &parsed, text, error);
}

void observe_block(Observer *observer, Span block) {
  Batch *const batch = &observer->batch;
  batch->results.count = batch->preds.count = batch->numbers.count = batch->inputs.count = 0;
  batch->text.length = batch->lines = batch->other_records = 0;
  batch->failed = false;
  while (block.length && !batch->failed) {
    batch->lines++;
    batch->failed = !observe_line(observer, &block, &batch->error);
  }
}
