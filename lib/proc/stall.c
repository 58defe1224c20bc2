#include "proc/stall.h"

#include "proc/activity.h"

#include <math.h>

static const double SHORTEST_STEP_SECONDS = 0.05, LONGEST_STEP_SECONDS = 2;
static const double LISTENING_SECONDS = 1, OPAQUE_SECONDS = 5;
static const double PROMPT_SECONDS = 0.5;

// Looks grow rarer as a job goes on.
static bool is_time_to_look(const Stall *stall, double due_since, double now) {
  const double step = stall->seemed_stuck ? 0 : fmin((now - due_since) / 8, LONGEST_STEP_SECONDS);
  return now - fmax(due_since, stall->looked_at) >= fmax(step, SHORTEST_STEP_SECONDS);
}

void stall_watch(Stall *stall, Worker *worker, double due_since, double now) {
  if (!is_time_to_look(stall, due_since, now) || !child_read_everything(&worker->child))
    return;
  const Activity activity = activity_of(&worker->child);
  stall->looked_at = now;
  stall->is_stuck =
      stall->seemed_stuck && activity_is_stuck(activity) && activity.progress == stall->progress;
  stall->seemed_stuck = activity_is_stuck(activity);
  stall->progress = activity.progress;
  if (worker->is_cleared)
    return;
  if (!stall->is_suspected)
    stall->suspected_at = now;
  stall->is_suspected = activity.is_listening || (activity.is_opaque && !activity.is_active);
  const double patience =
      worker->patience + (activity.is_listening ? LISTENING_SECONDS : OPAQUE_SECONDS);
  stall->is_worth_testing =
      stall->is_stuck || (stall->is_suspected && now - stall->suspected_at >= patience);
}

void stall_test(Stall *stall, Worker *worker, double now) {
  if (!stall->is_worth_testing)
    return;
  child_close_input(&worker->child);
  stall->closed_at = now;
}

StallVerdict stall_judge(const Stall *stall, Worker *worker, double now) {
  if (stall->is_stuck)
    return STALL_NEVER_FLUSHES;
  if (now - stall->closed_at > PROMPT_SECONDS) {
    worker->strikes = 0;
    worker->patience = 4 * (now - stall->suspected_at);
    return STALL_ACCEPT;
  }
  // The last two strikes are on one request, since two jobs may well differ in length.
  worker->patience += LISTENING_SECONDS;
  worker->strikes++;
  return worker->strikes == 1   ? STALL_ACCEPT
         : worker->strikes == 2 ? STALL_AGAIN
                                : STALL_NEVER_FLUSHES;
}
