#include "proc/run.h"

#include "core/progress.h"
#include "proc/child.h"

#include <math.h>

// After the program exits, how long its output may lag, as it does through `exec > >(tee log)`.
static const double LAG_SECONDS = 0.2;

// A quick program whose output fits its pipes is cheapest to wake for once, when it has exited.
static const double DOZE_SECONDS = 0.01;

// Returns how many bytes it dropped.
static size_t keep_tail(Buffer *text) {
  enum { KEPT = 2 * TAIL_BYTES };
  const size_t dropped = text->length > KEPT ? text->length - KEPT : 0;
  buffer_drop_front(text, dropped);
  return dropped;
}

static bool is_finished(const Child *child) {
  return child_has_exited(child) &&
         (child->out < 0 || span_ends_with(span_trim(buffer_span(child->out_text)), "}"));
}

static void limit_output(const RunSettings *settings, Outcome *outcome, size_t *dropped) {
  if (settings->most_out && *dropped + outcome->out.length > settings->most_out)
    outcome_set(outcome, OUTCOME_BAD_OUTPUT, 0, "wrote more than %zu MiB to standard output",
                settings->most_out >> 20);
  outcome->is_cut |= settings->kept_out && outcome->out.length > settings->kept_out;
  if (outcome->is_cut)
    *dropped += keep_tail(&outcome->out);
  keep_tail(&outcome->err);
}

// False if it was called off.
static bool follow(Child *child, const Program *program, const RunSettings *settings,
                   Outcome *outcome, size_t *dropped) {
  double deadline = program->timeout > 0 ? clock_seconds() + program->timeout : INFINITY;
  bool lagging = false;
  if (settings->is_terse && child->input.length == 0)
    child_doze(child, fmin(deadline, clock_seconds() + DOZE_SECONDS));
  while (!is_finished(child) && outcome->kind == OUTCOME_OK) {
    if (!child_pump(child, deadline))
      return false;
    limit_output(settings, outcome, dropped);
    if (child_has_exited(child) && !lagging) {
      lagging = true;
      deadline = clock_seconds() + LAG_SECONDS;
    } else if (clock_seconds() >= deadline) {
      if (!lagging)
        outcome_set_timeout(outcome, program->timeout);
      break;
    }
  }
  return true;
}

bool run_program(const Program *program, const RunSettings *settings, Outcome *outcome,
                 Error *error) {
  outcome_reset(outcome);
  Child child = {.out_text = &outcome->out,
                 .err_text = &outcome->err,
                 .input = settings->input,
                 .last_input = true,
                 .stop = settings->stop ? *settings->stop : -1};
  const int code = child_start(&child, program, settings->variables);
  if (code) {
    outcome_set(outcome, OUTCOME_NOT_RUN, code, "could not start: %s", strerror(code));
    return !child_start_is_hopeless(program, code, error);
  }

  size_t dropped = 0;
  const bool followed = follow(&child, program, settings, outcome, &dropped);
  if (!followed || outcome->kind == OUTCOME_TIMEOUT)
    child_terminate(&child);
  const int status = child_end(&child);
  if (!followed)
    return FAIL(error, "interrupted");
  limit_output(settings, outcome, &dropped);
  if (outcome->kind == OUTCOME_OK && status != 0)
    outcome_set_status(outcome, status);
  return true;
}
