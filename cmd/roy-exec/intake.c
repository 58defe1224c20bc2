#include "intake.h"

#include "status.h"

// Between these many jobs, results get their turn.
enum { JOBS_AT_ONCE = 256 };

static IntakeStatus add_job(Intake *intake, const Json *line, const RecordParts *parts,
                            const Choice *choice, Error *error) {
  Stored *stored = NULL;
  if (intake->journal && !journal_find(intake->journal, line, parts, choice, &stored, error))
    return INTAKE_FAILED;
  const bool runs = choice->shared && !(stored && journal_can_reuse(intake->journal, stored));
  uint64_t id;
  Task *const task = pool_add(intake->pool, runs ? &choice->shared->recipe.program : NULL,
                              json_unsigned(parts->id, &id) ? id : TASK_NO_ID);
  job_begin(task, line, parts, choice);
  if (stored)
    return journal_recall(intake->journal, task, stored, error) ? INTAKE_MORE : INTAKE_FAILED;
  if (!choice->shared) {
    status_unknown_experiment(task, json_string(parts->experiment), error->message);
    status_end_line(task);
  }
  return INTAKE_MORE;
}

static IntakeStatus locate(const Intake *intake, Error *error) {
  error_locate(error, lines_name(intake->lines), lines_number(intake->lines));
  return INTAKE_BAD_LINE;
}

static IntakeStatus take_line(Intake *intake, Span text, Error *error) {
  const Json *const line = json_parse(intake->parser, text, error);
  if (!line)
    return locate(intake, error);
  const RecordParts parts = record_parts(line);
  if (!parts.input || json_get(line, "cmd")) {
    error_set(error, json_get(line, "cmd") ? "an experiment, not a job; pass it through roy-sample"
                                           : "not a job: it has no \"input\" object");
    return locate(intake, error);
  }
  Choice choice;
  const ChoiceStatus status = recipes_choose(intake->recipes, &parts, &choice, error);
  if (status == CHOICE_BAD_JOB)
    return locate(intake, error);
  if (status == CHOICE_MADE)
    return add_job(intake, line, &parts, &choice, error);
  error_prefix(error, "experiment \"%.*s\": ", SPAN_ARGS(json_string(parts.experiment)));
  return INTAKE_FAILED;
}

static IntakeStatus take_one(Intake *intake, Error *error) {
  if (!intake->lines && intake->next_file == intake->files->count)
    return INTAKE_ENDED;
  if (!intake->lines)
    intake->lines = lines_open_records(intake->files->items[intake->next_file++], error);
  if (!intake->lines)
    return INTAKE_BAD_LINE;
  Span text;
  switch (lines_next_ready(intake->lines, &text, error)) {
  case READ_OK:
    return take_line(intake, text, error);
  case READ_WAITING:
    return INTAKE_WAITING;
  case READ_END:
    lines_close(intake->lines);
    intake->lines = NULL;
    return INTAKE_MORE;
  default:
    return INTAKE_BAD_LINE;
  }
}

IntakeStatus intake_some(Intake *intake, Error *error) {
  if (!intake->parser)
    intake->parser = json_parser_new();
  IntakeStatus status = INTAKE_MORE;
  for (int i = 0; i < JOBS_AT_ONCE && status == INTAKE_MORE; i++)
    status = pool_wants_more(intake->pool) ? take_one(intake, error) : INTAKE_FULL;
  return status;
}

int intake_descriptor(const Intake *intake) { return lines_descriptor(intake->lines); }

void intake_free(Intake *intake) {
  lines_close(intake->lines);
  json_parser_free(intake->parser);
}
