#include "job.h"

#include "core/json_write.h"

// Linux refuses to start a program with much more than this.
enum { LONGEST_VARIABLE = 100 << 10, MOST_VARIABLE_BYTES = 512 << 10 };

// The members that belong to one run of a job, and are written afresh by the next.
static bool is_of_the_run(Span key) {
  return span_is(key, "kind") || span_is(key, "run") || span_is(key, "status") ||
         span_is(key, "command") || span_is(key, "attempts") || span_is(key, "dir");
}

static void write_head(Buffer *out, const Json *line, const RecordParts *parts,
                       const Choice *choice) {
  // Results of a newer version's program must not pass for the older one's.
  const bool has_own_version = choice->experiment && choice->experiment->version.length;
  buffer_add_text(out, "{\"kind\":\"result\"");
  if (has_own_version)
    put_string(out, "version", choice->experiment->version);
  JSON_EACH(member, line) {
    if (is_of_the_run(member->key) || (has_own_version && member == parts->version))
      continue;
    put_key(out, member->key);
    if (member->type == JSON_STRING)
      put_string(out, NULL, member->text);
    else
      buffer_add(out, member->text);
  }
  if (choice->shared) {
    put_raw(out, "command", span_of("\""));
    buffer_add_text(out, choice->shared->recipe.command);
    buffer_add_char(out, '"');
  }
}

void job_begin(Task *task, const Json *line, const RecordParts *parts, const Choice *choice) {
  enum { USUAL_STATUS_BYTES = 128 };
  Job *const job = job_of(task);
  buffer_room(&task->request, parts->input->text.length + 1);
  buffer_add(&task->request, parts->input->text);
  buffer_add_char(&task->request, '\n');
  buffer_room(&task->answer, line->text.length + USUAL_STATUS_BYTES);
  write_head(&task->answer, line, parts, choice);
  job->shared = choice->shared;
  job->head_length = task->answer.length;
  job->input_length = task->request.length;
  if (!json_unsigned(parts->campaign, &job->campaign))
    job->campaign = 0;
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
