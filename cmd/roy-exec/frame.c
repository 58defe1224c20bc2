#include "roy-exec/frame.h"

#include "campaign/dismissal.h"
#include "core/json_write.h"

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
  if (!json_unsigned(parts->campaign, &frame->campaign))
    frame->campaign = 0;
  const Json version = {.text = choice->version};
  RecordParts written = *parts;
  written.version = choice->version.length ? &version : parts->version;
  frame->dismissal_key = dismissal_key(&written);
}

const Json *frame_match(const Frame *frame, Span text, JsonParser *parser) {
  const Span before = buffer_span(&frame->before), after = buffer_span(&frame->after);
  if (!frame->shared || text.length < before.length + after.length ||
      !span_equal(before, (Span){text.text, before.length}) ||
      !span_equal(after, (Span){text.text + text.length - after.length, after.length}))
    return NULL;
  Error ignored;
  const Span middle = {text.text + before.length, text.length - before.length - after.length};
  const Json *const input = json_parse(parser, middle, &ignored);
  const Span name = json_string(json_get(input, "experiment_name"));
  return json_is(input, JSON_OBJECT) && span_equal(name, buffer_span(&frame->experiment)) ? input
                                                                                          : NULL;
}

void frame_free(Frame *frame) {
  buffer_free(&frame->before);
  buffer_free(&frame->after);
  buffer_free(&frame->head_start);
  buffer_free(&frame->head_end);
  buffer_free(&frame->experiment);
}
