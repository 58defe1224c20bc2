#include "proc/worker.h"

#include "core/output.h"
#include "core/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

// Long enough to hide the cost of a round trip, and short enough to share the work out evenly.
static const double BATCH_SECONDS = 0.005;
static const double ROUND_TRIP_SECONDS = 0.001;
static const double BATCH_REPLY_BYTES = 1 << 20;
static const double LEAVE_SECONDS = 1;

Worker *worker_new(const Program *program, size_t number, int stop) {
  Worker *const worker = allocate(1, sizeof *worker);
  *worker = (Worker){.program = program, .number = number, .batch_size = 1};
  worker->child =
      (Child){.out_text = &worker->out, .err_text = &worker->err, .stop = stop, .in = -1};
  return worker;
}

int worker_start(Worker *worker) {
  char slot[32];
  const int length = snprintf(slot, sizeof slot, "ROY_SLOT=%zu", worker->number);
  worker->out.length = worker->err.length = 0;
  worker->fresh = true;
  return child_start(&worker->child, worker->program, (Span){slot, (size_t)length + 1});
}

int worker_kill(Worker *worker) {
  worker->batch_size = 1;
  worker->has_first_byte = worker->is_unsealed = false;
  return worker->child.pid ? child_end(&worker->child) : 0;
}

void worker_note_pace(Worker *worker, size_t tasks, double seconds, size_t reply_bytes) {
  // A quick task on its own measures mostly the round trip.
  if (tasks == 1 && seconds < ROUND_TRIP_SECONDS && worker->pace < seconds / 4 &&
      worker->batch_size > 2)
    return;
  worker->pace = seconds / (double)tasks;
  const double by_time = BATCH_SECONDS / worker->pace;
  const double by_bytes = BATCH_REPLY_BYTES * (double)tasks / (double)reply_bytes;
  const double by_growth = fmin(2 * (double)worker->batch_size, MOST_BATCH_TASKS);
  worker->batch_size = (size_t)fmax(1, fmin(by_growth, fmin(by_time, by_bytes)));
}

static void pass_errors_on(Span text) {
  Error ignored;
  write_all(STDERR_FILENO, text, "standard error", &ignored);
}

void worker_forward_errors(Worker *worker, size_t kept) {
  if (worker->err.length <= kept)
    return;
  const Span text = {worker->err.text, worker->err.length - kept};
  pass_errors_on(text);
  buffer_drop_front(&worker->err, text.length);
}

void worker_free(Worker *worker) {
  if (worker->child.pid) {
    worker_forward_errors(worker, 0);
    child_await_exit(&worker->child, clock_seconds() + LEAVE_SECONDS, pass_errors_on);
    if (!child_has_exited(&worker->child))
      child_terminate(&worker->child);
    worker_kill(worker);
  }
  buffer_free(&worker->out);
  buffer_free(&worker->err);
  free(worker);
}
