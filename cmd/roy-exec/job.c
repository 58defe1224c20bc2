#include "roy-exec/job.h"

// Linux refuses to start a program with much more than this.
enum { LONGEST_VARIABLE = 100 << 10, MOST_VARIABLE_BYTES = 512 << 10 };

void job_begin(Task *task, const Frame *frame, Span input) {
  enum { USUAL_STATUS_BYTES = 128 };
  buffer_room(&task->request, input.length + 1);
  buffer_add(&task->request, input);
  buffer_add_char(&task->request, '\n');

  Buffer *const head = &task->answer;
  buffer_room(head, frame->head_start.length + input.length + frame->head_end.length +
                        USUAL_STATUS_BYTES);
  buffer_add(head, buffer_span(&frame->head_start));
  buffer_add(head, input);
  buffer_add(head, buffer_span(&frame->head_end));

  *job_of(task) = (Job){.shared = frame->shared,
                        .head_length = head->length,
                        .dismissal_key = frame->dismissal_key,
                        .input_length = task->request.length,
                        .campaign = frame->campaign};
  if (frame->shared)
    frame->shared->users++;
}

static void add_variable(Buffer *variables, const char *prefix, Span name, const Json *value) {
  if (!value || value->type == JSON_NULL)
    return;
  const size_t length = name.length + value->text.length;
  if (length > LONGEST_VARIABLE || variables->length + length > MOST_VARIABLE_BYTES ||
      memchr(value->text.text, '\0', value->text.length) || !program_is_variable_name(name))
    return;
  buffer_add_text(variables, prefix);
  buffer_add(variables, name);
  buffer_add_char(variables, '=');
  buffer_add(variables, value->text);
  buffer_add_char(variables, '\0');
}

void job_add_variables(Buffer *variables, const Json *input) {
  add_variable(variables, "ROY_", span_of("ID"), json_get(input, "id"));
  add_variable(variables, "ROY_", span_of("SEED"), json_get(input, "seed"));
  const Json *const sample = json_get(input, "sample");
  if (json_is(sample, JSON_OBJECT))
    JSON_EACH(member, sample)
      add_variable(variables, "ROY_IN_", member->key, member);
}
