#include "roy-exec/intake.h"

#include "roy-exec/status.h"

#include <fcntl.h>

// Between these many jobs, results get their turn.
enum { JOBS_AT_ONCE = 256 };
enum { INPUT_PIPE_BYTES = 512 << 10 };

// For an unknown experiment, the error holds the explanation.
static IntakeStatus add_job(Intake *intake, const Frame *frame, JobInput input, Error *error) {
  Journal *const journal = intake->journal;
  Stored *stored = NULL;
  if (journal && !journal_find(journal, frame->stored_experiment, input.id, &stored, error))
    return INTAKE_FAILED;
  const bool runs = frame->shared && !(stored && journal_can_reuse(journal, stored));
  Task *const task = pool_add(intake->pool, runs ? &frame->shared->recipe.program : NULL, input.id);
  job_begin(task, frame, input.text);
  if (stored)
    return journal_recall(journal, task, stored, error) ? INTAKE_MORE : INTAKE_FAILED;
  if (!frame->shared) {
    status_unknown_experiment(task, buffer_span(&frame->experiment), error->message);
    status_end_line(task);
  }
  return INTAKE_MORE;
}

static IntakeStatus locate(const Intake *intake, Error *error) {
  error_locate(error, lines_name(intake->lines), lines_number(intake->lines));
  return INTAKE_BAD_LINE;
}

static IntakeStatus take_whole_line(Intake *intake, Span text, Error *error) {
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
  if (status == CHOICE_CANNOT_RUN) {
    error_prefix(error, "experiment \"%.*s\": ", SPAN_ARGS(json_string(parts.experiment)));
    return INTAKE_FAILED;
  }
  intake->newest_frame = (intake->newest_frame + 1) % INTAKE_FRAMES;
  Frame *const frame = &intake->frames[intake->newest_frame];
  frame_set(frame, text, line, &parts, &choice);
  if (intake->journal &&
      !journal_check(intake->journal, line, &parts, &choice, &frame->stored_experiment, error))
    return INTAKE_FAILED;
  return add_job(intake, frame, frame_take_input(frame, parts.input), error);
}

static IntakeStatus take_line(Intake *intake, Span text, Error *error) {
  for (size_t age = 0; age < INTAKE_FRAMES; age++) {
    Frame *const frame =
        &intake->frames[(intake->newest_frame + INTAKE_FRAMES - age) % INTAKE_FRAMES];
    JobInput input;
    if (frame_match(frame, text, intake->parser, &input))
      return add_job(intake, frame, input, error);
  }
  return take_whole_line(intake, text, error);
}

static bool open_next_file(Intake *intake, Error *error) {
  intake->lines = lines_open_records(intake->files->items[intake->next_file++], error);
  if (intake->lines) // if it is a pipe, a large one lets the writer work while we do
    fcntl(lines_descriptor(intake->lines), F_SETPIPE_SZ, INPUT_PIPE_BYTES);
  return intake->lines != NULL;
}

static IntakeStatus take_one(Intake *intake, Error *error) {
  if (!intake->lines && intake->next_file == intake->files->count)
    return INTAKE_ENDED;
  if (!intake->lines && !open_next_file(intake, error))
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
  for (size_t i = 0; i < INTAKE_FRAMES; i++)
    frame_free(&intake->frames[i]);
}
