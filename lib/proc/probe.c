#include "proc/probe.h"

static const double STEP_SECONDS = 0.1;
static const double FIRST_PATIENCE_SECONDS = 0.2;
static const double SECOND_PATIENCE_SECONDS = 1.5;
static const double PROMPT_SECONDS = 0.5;

static void enter(Probe *probe, ProbeStage stage, double now) {
  probe->stage = stage;
  probe->since = now;
}

void probe_advance(Probe *probe, Worker *worker, double now) {
  Child *const child = &worker->child;
  const double waited = now - probe->since;
  if (probe->stage == PROBE_UNREAD && child_read_everything(child)) {
    probe->read_at = now;
    enter(probe, PROBE_WORKING, now);
  } else if (probe->stage == PROBE_WORKING && waited >= STEP_SECONDS) {
    child->input = span_of(" ");
    child_feed(child);
    // Whether it is reading shows at once. A space left in the pipe could end up as its last line.
    child_watch_input(child, true);
    child_pump(child, now + STEP_SECONDS / 10);
    child_watch_input(child, false);
    const bool taken = !child_retract_input(child) && child_read_everything(child);
    worker->has_stray_space |= taken;
    enter(probe, taken ? PROBE_LISTENING : PROBE_WORKING, now);
  } else if (probe->stage == PROBE_LISTENING &&
             waited >= FIRST_PATIENCE_SECONDS + worker->patience) {
    child_close_input(child);
    enter(probe, PROBE_CLOSED, now);
  }
}

ProbeVerdict probe_judge(const Probe *probe, Worker *worker, double now) {
  if (now - probe->since > PROMPT_SECONDS) {
    worker->strikes = 0;
    worker->patience = 4 * (now - probe->read_at);
    return PROBE_SLOW;
  }
  worker->patience += SECOND_PATIENCE_SECONDS;
  return ++worker->strikes > 1 ? PROBE_NEVER_FLUSHES : PROBE_AGAIN;
}
