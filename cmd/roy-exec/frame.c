#include "roy-exec/frame.h"

#include "campaign/dismissal.h"
#include "core/json_token.h"
#include "core/json_write.h"
#include "core/number.h"
#include "proc/pool.h"

// The members that belong to one run of a job, and are written afresh by the next.
static bool is_of_the_run(Span key) {
  return span_is(key, "kind") || span_is(key, "run") || span_is(key, "status") ||
         span_is(key, "command") || span_is(key, "attempts") || span_is(key, "dir");
}

static void write_head(Frame *frame, const Json *line, const RecordParts *parts,
                       const Choice *choice) {
  Buffer *const out = &frame->head_start;
  out->length = 0;
  put_object(out, NULL);
  put_text(out, "kind", "result");
  if (choice->version.length)
    put_string(out, "version", choice->version);
  size_t input_at = 0;
  JSON_EACH(member, line) {
    if (is_of_the_run(member->key) || (choice->version.length && member == parts->version))
      continue;
    put_key(out, member->key);
    if (member == parts->input) {
      input_at = out->length;
      buffer_add_char(out, '0'); // stands in, so that a comma follows
    } else {
      put_json(out, NULL, member);
    }
  }
  if (choice->shared)
    put_text(out, "command", choice->shared->recipe.command);
  frame->head_end.length = 0;
  buffer_add(&frame->head_end, (Span){out->text + input_at + 1, out->length - input_at - 1});
  out->length = input_at;
}

static void set_text(Buffer *buffer, const char *start, const char *end) {
  buffer->length = 0;
  buffer_add(buffer, (Span){start, (size_t)(end - start)});
}

void frame_set(Frame *frame, Span text, const Json *line, const RecordParts *parts,
               const Choice *choice) {
  const Span input = parts->input->text, name = json_string(parts->experiment);
  set_text(&frame->before, text.text, input.text);
  set_text(&frame->after, input.text + input.length, text.text + text.length);
  set_text(&frame->experiment, name.text, name.text + name.length);
  write_head(frame, line, parts, choice);
  if (frame->shared)
    frame->shared->users--;
  frame->shared = choice->shared;
  frame->has_shape = false;
  frame->shape.steps.count = 0;
  if (!json_unsigned(parts->campaign, &frame->campaign))
    frame->campaign = 0;
  const Json version = {.text = choice->version};
  RecordParts written = *parts;
  written.version = choice->version.length ? &version : parts->version;
  frame->dismissal_key = dismissal_key(&written);
}

// Python's NaN and Infinity are not JSON, so an input that has them is written anew.
JobInput frame_take_input(Frame *frame, const Json *input) {
  JobInput taken = {.text = input->text};
  if (!json_unsigned(json_get(input, "id"), &taken.id))
    taken.id = TASK_NO_ID;
  bool is_json = true;
  for (const Json *value = input; value < input + input->size; value++)
    is_json &= value->type != JSON_NUMBER || !token_is_nonfinite(value->text);
  if (is_json)
    return taken;
  frame->rewritten.length = 0;
  put_json(&frame->rewritten, NULL, input);
  taken.text = buffer_span(&frame->rewritten);
  return taken;
}

enum { CELL_ID, CELL_EXPERIMENT, CELLS };

static bool is_quoted(Span cell) { return cell.text && cell.text[-1] == '"'; }

static bool match_shape(const Frame *frame, Span rest, uint64_t *id) {
  Span cells[CELLS] = {0};
  return json_shape_match(&frame->shape, rest, cells) == rest.length &&
         is_quoted(cells[CELL_EXPERIMENT]) &&
         span_equal(cells[CELL_EXPERIMENT], buffer_span(&frame->experiment)) &&
         cells[CELL_ID].text && !is_quoted(cells[CELL_ID]) && unsigned_parse(cells[CELL_ID], id);
}

bool frame_match(Frame *frame, Span text, JsonParser *parser, JobInput *input) {
  const Span before = buffer_span(&frame->before), after = buffer_span(&frame->after);
  if (!frame->shared || text.length < before.length + after.length ||
      !span_equal(before, (Span){text.text, before.length}) ||
      !span_equal(after, (Span){text.text + text.length - after.length, after.length}))
    return false;
  input->text = (Span){text.text + before.length, text.length - before.length - after.length};
  // A shape runs up to the LF, which lies just past the line if it has one.
  const Span rest = {input->text.text, text.length - before.length + 1};
  if (match_shape(frame, rest, &input->id))
    return true;

  Error ignored;
  const Json *const parsed = json_parse(parser, input->text, &ignored);
  const Json *const wanted[CELLS] = {json_get(parsed, "id"), json_get(parsed, "experiment_name")};
  if (!json_is(parsed, JSON_OBJECT) ||
      !span_equal(json_string(wanted[CELL_EXPERIMENT]), buffer_span(&frame->experiment)))
    return false;
  if (!frame->has_shape && parsed->text.length == input->text.length)
    json_shape_learn(&frame->shape, rest, parsed, wanted, CELLS);
  frame->has_shape = true;
  *input = frame_take_input(frame, parsed);
  return true;
}

void frame_free(Frame *frame) {
  buffer_free(&frame->before);
  buffer_free(&frame->after);
  buffer_free(&frame->head_start);
  buffer_free(&frame->head_end);
  buffer_free(&frame->experiment);
  buffer_free(&frame->rewritten);
  json_shape_free(&frame->shape);
}
