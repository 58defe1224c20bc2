#include "proc/batch.h"

#include "core/progress.h"
#include "proc/activity.h"
#include "proc/prefetch.h"
#include "proc/replies.h"

#include <math.h>
#include <time.h>

static const double TICK_SECONDS = 0.05;
static const double SLOW_SECONDS = 0.05;
static const double SETTLE_SECONDS = 1, SETTLE_TICK_SECONDS = 0.001;
static const double LONGEST_NAP_SECONDS = 1e-3;
enum { MOST_HELD_ERROR_BYTES = 64 << 10 };

typedef struct {
  // Of the time that the replies are expected to take. The pace includes past naps, so more idles.
  double share;
  double shortest; // seconds
} Naps;

static const Naps USUAL_NAPS = {0.3, 50e-6}, BRIEF_NAPS = {0.15, 5e-6};

#define NO_REPLY "waits for more input, but has not written and flushed a line in reply"

// The fault is drafted in the first unconfirmed task, and stands only if that task was alone.
static size_t suspect(const Batch *batch) {
  if (!batch->settings->at_most_once)
    return batch->confirmed;
  return batch->answered < batch->count ? batch->answered : batch->count - 1;
}

static Outcome *draft(const Batch *batch) { return &batch->tasks[suspect(batch)]->outcome; }

// The worker's input pipe must be empty, lest the byte be read along with a request.
static void send_first_byte(Worker *worker, const Task *task) {
  child_watch_input(&worker->child, true);
  worker->child.input = (Span){task->request.text, 1};
  child_feed(&worker->child);
  worker->has_first_byte = true;
}

static BatchState send_requests(Batch *batch, Error *error) {
  Worker *const worker = batch->worker;
  batch->answered = batch->confirmed = batch->scanned = batch->reply_bytes = 0;
  batch->started_at = batch->replied_at = clock_seconds();
  batch->longest_gap = 0;
  batch->last_echoed = false;
  batch->only_echoes = true;
  batch->seal = SEAL_NONE;
  batch->stall = (Stall){0};
  if (worker->is_unsealed && !worker->always_echoes) {
    batch->seal = SEAL_OPENING;
    send_first_byte(worker, batch->tasks[0]);
    return BATCH_RUNNING;
  }
  const size_t sent = worker->has_first_byte;
  worker->child.input = (Span){batch->requests.text + sent, batch->requests.length - sent};
  worker->has_first_byte = false;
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
  for (size_t i = 0; i < count; i++) {
    if (i + PREFETCH_TASKS < count)
      prefetch(tasks[i + PREFETCH_TASKS]->request.text, tasks[i + PREFETCH_TASKS]->request.length);
    buffer_add(&batch->requests, buffer_span(&tasks[i]->request));
  }
  return send_requests(batch, error);
}

// Ends the batch after a fault. `is_own`: it cannot be left over from an earlier batch.
static BatchState charge(Batch *batch, bool is_own) {
  Worker *const worker = batch->worker;
  const bool guilty = batch->count == 1 && ((is_own && !worker->is_unsealed) || worker->fresh);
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
  batch->worker->fresh = batch->worker->is_unsealed = false;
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
  const Naps naps = batch->settings->in_rounds ? BRIEF_NAPS : USUAL_NAPS;
  const double seconds = fmin(naps.share * batch->worker->pace * (double)due, LONGEST_NAP_SECONDS);
  if (due > 2 && seconds >= naps.shortest)
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

static double deadline(const Batch *batch) {
  const double timeout = batch->worker->program->timeout;
  return timeout > 0 && batch->seal != SEAL_SETTLING ? batch->replied_at + timeout : INFINITY;
}

static BatchState never_flushes(Batch *batch, Error *error) {
  error_set(error,
            "\"%s\" replies only once its input is closed; " STALL_ADVICE
            " (mawk needs -W interactive)",
            batch->worker->program->words.items[0]);
  worker_kill(batch->worker);
  return BATCH_FAILED;
}

static BatchState time_out(Batch *batch, Error *error) {
  Worker *const worker = batch->worker;
  if (batch->stall.is_suspected && worker->strikes)
    return never_flushes(batch, error);
  const bool is_own = child_read_everything(&worker->child) || batch->seal != SEAL_NONE;
  confirm_last_echo(batch);
  outcome_set_timeout(draft(batch), worker->program->timeout);
  if (!worker->is_cleared)
    buffer_add_text(&draft(batch)->message, "; no reply has come yet, and " STALL_ADVICE);
  child_terminate(&worker->child);
  return charge(batch, is_own);
}

static BatchState restart(Batch *batch, Error *error) {
  worker_kill(batch->worker);
  return send_requests(batch, error);
}

// A stalled worker's input was closed, and it has replied or gone.
static BatchState judge_last_words(Batch *batch, double now, Error *error) {
  Worker *const worker = batch->worker;
  if (!has_unread_output(batch) && batch->stall.is_stuck)
    return refuse(batch, true, NO_REPLY);
  if (!has_unread_output(batch)) {
    worker->is_cleared = true; // it gives up its work at the end of input, so leave it be
    return restart(batch, error);
  }
  const StallVerdict verdict = stall_judge(&batch->stall, worker, now);
  if (verdict == STALL_NEVER_FLUSHES)
    return never_flushes(batch, error);
  if (verdict == STALL_AGAIN)
    return restart(batch, error);
  worker_kill(worker);
  buffer_add_char(&worker->out, '\n');
  Error problem = {.message = NO_REPLY};
  replies_read(batch, &problem); // a second line may be its farewell
  return batch->answered == batch->count ? confirm_all(batch)
                                         : refuse(batch, true, problem.message);
}

static BatchState handle_exit(Batch *batch) {
  Worker *const worker = batch->worker;
  const bool is_own = child_read_everything(&worker->child);
  const int status = worker_kill(worker);
  if (status == 0)
    buffer_add_char(&worker->out, '\n');
  Error problem;
  const LineVerdict verdict = replies_read(batch, &problem);
  if (verdict != LINE_GOOD && status == 0)
    return refuse(batch, verdict == LINE_BAD, problem.message);
  // Without ids, a crash on the last task could hide behind a surplus line for an earlier one.
  if (verdict == LINE_GOOD && batch->answered == batch->count && !has_unread_output(batch) &&
      (status == 0 || batch->count == 1 || batch->only_echoes))
    return confirm_all(batch);
  confirm_last_echo(batch);
  outcome_set_status(draft(batch), status);
  return charge(batch, is_own);
}

static BatchState finish_seal(Batch *batch) {
  if (has_unread_output(batch))
    return refuse(batch, true, SURPLUS_LINE);
  child_watch_input(&batch->worker->child, false);
  return confirm_all(batch);
}

// What comes now is about a task that has its result already.
static BatchState check_opening(Batch *batch, double now, Error *error) {
  Worker *const worker = batch->worker;
  const bool was_read = child_read_everything(&worker->child);
  child_drain(&worker->child);
  if (has_unread_output(batch) || child_has_exited(&worker->child) || now >= deadline(batch))
    return restart(batch, error);
  if (!was_read)
    return BATCH_RUNNING;
  child_watch_input(&worker->child, false);
  worker->is_unsealed = false;
  return send_requests(batch, error);
}

static void note_replies(Batch *batch, double now) {
  Worker *const worker = batch->worker;
  if (worker->fresh && batch->replied_at == batch->started_at)
    worker->startup_seconds = now - batch->started_at;
  else
    batch->longest_gap = fmax(batch->longest_gap, now - batch->replied_at);
  batch->replied_at = now;
  batch->stall = (Stall){0};
  worker->always_echoes = batch->only_echoes && (worker->always_echoes || !worker->is_cleared);
  worker->is_cleared = true;
  if (batch->answered == batch->count)
    worker_note_pace(worker, batch->count, now - batch->started_at, batch->reply_bytes);
}

static BatchState await_last_words(Batch *batch, double now, Error *error) {
  Child *const child = &batch->worker->child;
  if (child_has_exited(child))
    child_drain(child);
  const Span out = buffer_span(&batch->worker->out);
  if (child_has_exited(child) || span_ends_with(out, "\n") || out.length > MAX_REPLY_BYTES)
    return judge_last_words(batch, now, error);
  return now < deadline(batch) ? BATCH_RUNNING : time_out(batch, error);
}

static BatchState take_replies(Batch *batch, double now) {
  Child *const child = &batch->worker->child;
  const bool seal_was_read = batch->seal == SEAL_SENT && child_read_everything(child);
  if (seal_was_read)
    child_drain(child);
  Error problem;
  const size_t answered_before = batch->answered;
  const LineVerdict verdict = replies_read(batch, &problem);
  if (verdict != LINE_GOOD)
    return refuse(batch, verdict == LINE_BAD, problem.message);
  if (batch->answered > answered_before)
    note_replies(batch, now);
  if (batch->seal >= SEAL_DUE)
    return seal_was_read ? finish_seal(batch) : BATCH_SEALING;
  if (batch->answered < batch->count)
    return BATCH_RUNNING;
  return batch->settings->at_most_once ? finish_seal(batch) : BATCH_ANSWERED;
}

static BatchState watch_for_stall(Batch *batch, double now) {
  stall_watch(&batch->stall, batch->worker, batch->replied_at, now);
  if (!batch->settings->at_most_once)
    stall_test(&batch->stall, batch->worker, now);
  if (!batch->stall.is_stuck || batch->stall.closed_at > 0)
    return BATCH_RUNNING;
  confirm_last_echo(batch);
  return refuse(batch, true, NO_REPLY);
}

static BatchState call_off(Batch *batch, Error *error) {
  child_terminate(&batch->worker->child);
  worker_kill(batch->worker);
  error_set(error, "interrupted");
  return BATCH_FAILED;
}

static BatchState step(Batch *batch, double seconds, Error *error) {
  Worker *const worker = batch->worker;
  if (worker->err.length > MOST_HELD_ERROR_BYTES)
    worker_forward_errors(worker, TAIL_BYTES);
  if (!child_pump(&worker->child, fmin(deadline(batch), clock_seconds() + seconds)))
    return call_off(batch, error);

  const double now = clock_seconds();
  if (batch->seal == SEAL_OPENING)
    return check_opening(batch, now, error);
  if (batch->stall.closed_at > 0)
    return await_last_words(batch, now, error);
  if (child_has_exited(&worker->child))
    return handle_exit(batch);
  const BatchState state = take_replies(batch, now);
  if (state != BATCH_OVER && now >= deadline(batch))
    return time_out(batch, error);
  return state == BATCH_RUNNING ? watch_for_stall(batch, now) : state;
}

BatchState batch_advance(Batch *batch, Error *error) {
  if (batch->seal == SEAL_DUE) {
    child_watch_input(&batch->worker->child, true);
    if (child_read_everything(&batch->worker->child)) {
      send_first_byte(batch->worker, batch->successor);
      batch->seal = SEAL_SENT;
    }
  }
  if (batch->seal == SEAL_NONE)
    nap(batch);
  return step(batch, TICK_SECONDS, error);
}

BatchState batch_seal(Batch *batch, const Task *successor) {
  batch->seal = SEAL_DUE;
  batch->successor = successor;
  return BATCH_SEALING;
}

static BatchState leave_unsealed(Batch *batch) {
  const bool is_sound = batch->count == 1 || batch->last_echoed;
  if (!is_sound)
    return batch_recall(batch);
  const BatchState state = finish_seal(batch);
  batch->worker->is_unsealed = batch->worker->child.pid != 0;
  return state;
}

BatchState batch_settle(Batch *batch, Error *error) {
  Child *const child = &batch->worker->child;
  batch->seal = SEAL_SETTLING;
  const Activity activity = activity_of(child);
  const bool is_listening = activity.is_listening && child_read_everything(child);
  child_drain(child);
  if (is_listening)
    return finish_seal(batch);
  const double patience = !activity.is_opaque  ? SETTLE_SECONDS
                          : activity.is_active ? TICK_SECONDS
                                               : 0;
  if (clock_seconds() >= batch->replied_at + patience)
    return leave_unsealed(batch);
  return step(batch, SETTLE_TICK_SECONDS, error);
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
