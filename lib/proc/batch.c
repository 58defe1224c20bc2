#include "proc/batch.h"

#include "core/progress.h"
#include "proc/replies.h"

#include <math.h>
#include <time.h>

static const double TICK_SECONDS = 0.05;
static const double SLOW_SECONDS = 0.05;
static const double LEAVE_SECONDS = 1;
// Of the time that the replies are expected to take. The pace includes past naps, so more idles.
static const double NAP_SHARE = 0.3;
static const double SHORTEST_NAP_SECONDS = 50e-6, LONGEST_NAP_SECONDS = 1e-3;
enum { MOST_HELD_ERROR_BYTES = 64 << 10 };

// The fault is drafted in the first unconfirmed task, and stands only if that task was alone.
static size_t suspect(const Batch *batch) {
  if (!batch->settings->at_most_once)
    return batch->confirmed;
  return batch->answered < batch->count ? batch->answered : batch->count - 1;
}

static Outcome *draft(const Batch *batch) { return &batch->tasks[suspect(batch)]->outcome; }

static BatchState send_requests(Batch *batch, Error *error) {
  Worker *const worker = batch->worker;
  batch->answered = batch->confirmed = batch->scanned = batch->reply_bytes = 0;
  batch->started_at = batch->replied_at = clock_seconds();
  batch->longest_gap = 0;
  batch->last_echoed = false;
  batch->only_echoes = true;
  batch->seal = SEAL_NONE;
  batch->probe = (Probe){0};
  worker->child.input = buffer_span(&batch->requests);
  worker->has_stray_space = false;
  if (worker->child.pid) {
    child_feed(&worker->child);
    return BATCH_RUNNING;
  }
  const int code = worker_start(worker);
  if (code == 0)
    return BATCH_RUNNING;
  if (child_start_is_hopeless(worker->program, code, error))
    return BATCH_FAILED;
  outcome_set(draft(batch), OUTCOME_NOT_RUN, code, "could not start: %s", strerror(code));
  batch->confirmed = 1;
  return BATCH_OVER;
}

BatchState batch_begin(Batch *batch, Worker *worker, Task *const *tasks, size_t count,
                       Error *error) {
  if (!batch->parser)
    batch->parser = json_parser_new();
  batch->worker = worker;
  batch->tasks = tasks;
  batch->count = count;
  batch->requests.length = 0;
  for (size_t i = 0; i < count; i++)
    buffer_add(&batch->requests, buffer_span(&tasks[i]->request));
  return send_requests(batch, error);
}

// Ends the batch after a fault. `is_own`: it cannot be left over from an earlier batch.
static BatchState charge(Batch *batch, bool is_own) {
  Worker *const worker = batch->worker;
  const bool guilty = batch->count == 1 && (is_own || worker->fresh);
  worker_kill(worker);
  if (guilty || batch->settings->at_most_once) {
    buffer_add(&draft(batch)->out, outcome_tail(&worker->out, TAIL_BYTES));
    buffer_add(&draft(batch)->err, outcome_tail(&worker->err, TAIL_BYTES));
    batch->confirmed = suspect(batch) + 1;
  }
  return BATCH_OVER;
}

static BatchState refuse(Batch *batch, bool is_own, const char *message) {
  outcome_set(draft(batch), OUTCOME_BAD_OUTPUT, 0, "%s", message);
  return charge(batch, is_own);
}

static BatchState confirm_all(Batch *batch) {
  batch->confirmed = batch->count;
  batch->worker->fresh = false;
  batch->worker->out.length = 0;
  worker_forward_errors(batch->worker, 0);
  return BATCH_OVER;
}

static bool has_unread_output(const Batch *batch) {
  return span_trim(buffer_span(&batch->worker->out)).length > 0;
}

// When the worker stops short, a last reply that has its id and nothing after it is sound.
static void confirm_last_echo(Batch *batch) {
  if (batch->last_echoed && batch->answered < batch->count && !has_unread_output(batch))
    batch->confirmed = batch->answered;
}

// Waking for every line would cost more than the lines do, so let some gather.
static void nap(const Batch *batch) {
  const size_t due = batch->count - batch->answered;
  const double longest = batch->settings->in_rounds ? SHORTEST_NAP_SECONDS : LONGEST_NAP_SECONDS;
  const double seconds = fmin(NAP_SHARE * batch->worker->pace * (double)due, longest);
  if (due > 2 && seconds >= SHORTEST_NAP_SECONDS)
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

static double deadline(const Batch *batch) {
  const double timeout = batch->worker->program->timeout;
  return timeout > 0 && batch->seal != SEAL_END_OF_INPUT ? batch->replied_at + timeout : INFINITY;
}

static BatchState never_flushes(Batch *batch, Error *error) {
  error_set(error, "\"%s\" replies only once its input is closed; " PROBE_ADVICE,
            batch->worker->program->words.items[0]);
  worker_kill(batch->worker);
  return BATCH_FAILED;
}

static BatchState time_out(Batch *batch, Error *error) {
  Worker *const worker = batch->worker;
  if (batch->probe.stage == PROBE_LISTENING && worker->strikes)
    return never_flushes(batch, error);
  const bool is_own = child_read_everything(&worker->child) || batch->seal != SEAL_NONE;
  confirm_last_echo(batch);
  outcome_set_timeout(draft(batch), worker->program->timeout);
  if (!worker->is_cleared)
    buffer_add_text(&draft(batch)->message, "; no reply has come yet, and " PROBE_ADVICE);
  child_terminate(&worker->child);
  return charge(batch, is_own);
}

static BatchState restart(Batch *batch, Error *error) {
  worker_kill(batch->worker);
  return send_requests(batch, error);
}

// The probe has closed the worker's input, and the worker has replied or gone.
static BatchState conclude_probe(Batch *batch, double now, Error *error) {
  Worker *const worker = batch->worker;
  if (worker->out.length == 0) {
    worker->is_cleared = true; // it gives up its work at the end of input, so leave it be
    return restart(batch, error);
  }
  const ProbeVerdict verdict = probe_judge(&batch->probe, worker, now);
  if (verdict == PROBE_NEVER_FLUSHES)
    return never_flushes(batch, error);
  if (verdict == PROBE_AGAIN)
    return restart(batch, error);
  worker_kill(worker);
  buffer_add_char(&worker->out, '\n');
  Error problem;
  replies_read(batch, &problem); // a second line would be about the probe's space
  return batch->answered ? confirm_all(batch) : refuse(batch, true, problem.message);
}

static BatchState handle_exit(Batch *batch) {
  Worker *const worker = batch->worker;
  const bool is_own = child_read_everything(&worker->child);
  const int status = worker_kill(worker);
  if (status == 0)
    buffer_add_char(&worker->out, '\n');
  Error problem;
  const LineVerdict verdict = replies_read(batch, &problem);
  if (verdict != LINE_GOOD && batch->seal == SEAL_END_OF_INPUT)
    return BATCH_OVER;
  if (verdict != LINE_GOOD && status == 0)
    return refuse(batch, verdict == LINE_BAD, problem.message);
  // Without ids, a crash on the last task could hide behind a surplus line for an earlier one.
  if (verdict == LINE_GOOD && batch->answered == batch->count && !has_unread_output(batch) &&
      (status == 0 || batch->count == 1 || batch->only_echoes)) {
    if (worker->has_stray_space && status != 0)
      worker->err.length = 0; // its complaint about that space
    return confirm_all(batch);
  }
  confirm_last_echo(batch);
  outcome_set_status(draft(batch), status);
  return charge(batch, is_own);
}

void batch_seal(Batch *batch, bool is_last) {
  Child *const child = &batch->worker->child;
  batch->seal = is_last ? SEAL_END_OF_INPUT : SEAL_DUE;
  if (is_last)
    child_close_input(child);
}

// The space is sent only into an empty pipe, lest it be read along with the last request.
static void offer_space(Batch *batch) {
  Child *const child = &batch->worker->child;
  child_watch_input(child, true);
  if (!child_read_everything(child))
    return;
  child->input = span_of(" ");
  child_feed(child);
  batch->worker->has_stray_space = true;
  batch->seal = SEAL_SPACE;
}

static BatchState check_seal(Batch *batch, bool space_was_read, double now) {
  if (batch->seal == SEAL_END_OF_INPUT && now > batch->replied_at + LEAVE_SECONDS) {
    if (!has_unread_output(batch) && (batch->only_echoes || batch->count == 1))
      confirm_all(batch);
    child_terminate(&batch->worker->child);
    worker_kill(batch->worker);
    return BATCH_OVER;
  }
  if (!space_was_read)
    return BATCH_SEALING;
  if (has_unread_output(batch))
    return refuse(batch, true, "wrote more than one line for a request");
  child_watch_input(&batch->worker->child, false);
  return confirm_all(batch);
}

static void note_replies(Batch *batch, double now) {
  Worker *const worker = batch->worker;
  if (worker->fresh && batch->replied_at == batch->started_at)
    worker->startup_seconds = now - batch->started_at;
  else
    batch->longest_gap = fmax(batch->longest_gap, now - batch->replied_at);
  batch->replied_at = now;
  worker->is_cleared = true;
  if (batch->answered == batch->count)
    worker_note_pace(worker, batch->count, now - batch->started_at, batch->reply_bytes);
}

static BatchState await_probed_reply(Batch *batch, double now, Error *error) {
  Child *const child = &batch->worker->child;
  if (child_has_exited(child))
    child_drain(child);
  const Span out = buffer_span(&batch->worker->out);
  if (child_has_exited(child) || span_ends_with(out, "\n") || out.length > MAX_REPLY_BYTES)
    return conclude_probe(batch, now, error);
  return now < deadline(batch) ? BATCH_RUNNING : time_out(batch, error);
}

static BatchState take_replies(Batch *batch, double now) {
  Child *const child = &batch->worker->child;
  const bool space_was_read = batch->seal == SEAL_SPACE && child_read_everything(child);
  if (space_was_read)
    child_drain(child);
  Error problem;
  const size_t answered_before = batch->answered;
  const LineVerdict verdict = replies_read(batch, &problem);
  if (verdict != LINE_GOOD && batch->seal == SEAL_END_OF_INPUT) {
    worker_kill(batch->worker); // it may be a farewell, so run the rest again with a proper seal
    return BATCH_OVER;
  }
  if (verdict != LINE_GOOD)
    return refuse(batch, verdict == LINE_BAD, problem.message);
  if (batch->answered > answered_before)
    note_replies(batch, now);
  if (batch->seal != SEAL_NONE)
    return check_seal(batch, space_was_read, now);
  return batch->answered == batch->count ? BATCH_ANSWERED : BATCH_RUNNING;
}

static BatchState call_off(Batch *batch, Error *error) {
  child_terminate(&batch->worker->child);
  worker_kill(batch->worker);
  error_set(error, "interrupted");
  return BATCH_FAILED;
}

BatchState batch_advance(Batch *batch, Error *error) {
  Worker *const worker = batch->worker;
  if (batch->seal == SEAL_DUE)
    offer_space(batch);
  nap(batch);
  if (worker->err.length > MOST_HELD_ERROR_BYTES)
    worker_forward_errors(worker, TAIL_BYTES);
  const double wake_at = fmin(deadline(batch), clock_seconds() + TICK_SECONDS);
  if (!child_pump(&worker->child, wake_at))
    return call_off(batch, error);

  const double now = clock_seconds();
  if (batch->probe.stage == PROBE_CLOSED)
    return await_probed_reply(batch, now, error);
  if (child_has_exited(&worker->child))
    return handle_exit(batch);
  const BatchState state = take_replies(batch, now);
  if (state != BATCH_OVER && now >= deadline(batch))
    return time_out(batch, error);
  if (state == BATCH_RUNNING && !worker->is_cleared)
    probe_advance(&batch->probe, worker, now);
  return state;
}

bool batch_is_worth_recalling(const Batch *batch) {
  const size_t due = batch->count - batch->answered;
  if (batch->settings->at_most_once || due < 2 || batch->longest_gap < SLOW_SECONDS)
    return false;
  // One slow task proves nothing about the others, so the next has to be slow too.
  const double now = clock_seconds();
  const double lost = now - (batch->only_echoes ? batch->replied_at : batch->started_at);
  return now - batch->replied_at >= SLOW_SECONDS &&
         batch->longest_gap * (double)due / 2 > lost + batch->worker->startup_seconds;
}

BatchState batch_recall(Batch *batch) {
  confirm_last_echo(batch);
  worker_kill(batch->worker);
  return BATCH_OVER;
}

void batch_free(Batch *batch) {
  if (batch->parser)
    json_parser_free(batch->parser);
  buffer_free(&batch->requests);
}
