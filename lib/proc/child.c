#include "proc/child.h"

#include "core/progress.h"
#include "proc/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_BYTES = 64 << 10 };
static const double TERMINATE_SECONDS = 0.5;

static void close_end(int *descriptor) {
  if (*descriptor >= 0)
    close(*descriptor);
  *descriptor = -1;
}

void child_close_input(Child *child) { close_end(&child->in); }

void child_feed(Child *child) {
  if (child->in >= 0 && child->input.length) {
    const ssize_t count = write(child->in, child->input.text, child->input.length);
    if (count > 0)
      child->input = (Span){child->input.text + count, child->input.length - (size_t)count};
    else if (errno == EPIPE)
      child_close_input(child);
  }
  if (child->last_input && child->input.length == 0)
    child_close_input(child);
}

// True if there may be more. Reads through the stack, so that a short text gets a short buffer.
static bool take_in(int *descriptor, Buffer *text) {
  char chunk[PIPE_BYTES];
  if (*descriptor < 0)
    return false;
  const ssize_t count = read(*descriptor, chunk, sizeof chunk);
  if (count > 0)
    buffer_add(text, (Span){chunk, (size_t)count});
  else if (count == 0 || (errno != EAGAIN && errno != EINTR))
    close_end(descriptor);
  return count == (ssize_t)sizeof chunk;
}

void child_drain(Child *child) {
  enum { LARGEST_PIPE_CHUNKS = 17 }; // a bound, since a survivor may be writing still
  for (int i = 0; i < LARGEST_PIPE_CHUNKS && take_in(&child->out, child->out_text); i++)
    continue;
  for (int i = 0; i < LARGEST_PIPE_CHUNKS && take_in(&child->err, child->err_text); i++)
    continue;
}

static void serve(int *descriptor, short events, Buffer *text) {
  const bool may_have_more = (events & POLLIN) && take_in(descriptor, text);
  if ((events & POLLHUP) && !may_have_more)
    close_end(descriptor);
}

static int milliseconds_until(double deadline) {
  const double longest = 3600;
  return (int)ceil(1000 * fmax(0, fmin(deadline - clock_seconds(), longest)));
}

static bool pump(Child *child, double deadline, bool stoppable) {
  enum { IN, OUT, ERR, EXIT, STOP, INTERRUPT };
  struct pollfd watched[] = {
      [IN] = {.fd = child->input.length || child->in_narrowed ? child->in : -1, .events = POLLOUT},
      [OUT] = {.fd = child->out, .events = POLLIN},
      [ERR] = {.fd = child->err, .events = POLLIN},
      [EXIT] = {.fd = child->exit_watch, .events = POLLIN},
      [STOP] = {.fd = child->stop, .events = POLLIN},
      [INTERRUPT] = {.fd = interrupt_descriptor(), .events = POLLIN}};
  poll(watched, stoppable ? LENGTH(watched) : STOP, milliseconds_until(deadline));
  if (watched[STOP].revents || watched[INTERRUPT].revents)
    return false;
  if (watched[IN].revents)
    child_feed(child);
  if ((watched[IN].revents & POLLERR) && child->in_narrowed)
    child->in_narrowed = false; // its input is closed, so there is nothing to wait for
  serve(&child->out, watched[OUT].revents, child->out_text);
  serve(&child->err, watched[ERR].revents, child->err_text);
  if (watched[EXIT].revents)
    close_end(&child->exit_watch);
  return true;
}

bool child_pump(Child *child, double deadline) { return pump(child, deadline, true); }

void child_doze(const Child *child, double deadline) {
  struct pollfd exit_watch = {.fd = child->exit_watch, .events = POLLIN};
  poll(&exit_watch, 1, milliseconds_until(deadline));
}

bool child_read_everything(const Child *child) {
  int unread = 0;
  return child->input.length == 0 && ioctl(child->in, FIONREAD, &unread) == 0 && unread == 0;
}

// A pipe of one page is writable only when it is empty.
void child_watch_input(Child *child, bool on) {
  if (on != child->in_narrowed && fcntl(child->in, F_SETPIPE_SZ, on ? 1 : PIPE_BYTES) >= 0)
    child->in_narrowed = on;
  child->in_narrowed &= on;
}

void child_await_exit(Child *child, double deadline, void (*hear_errors)(Span text)) {
  const size_t out_length = child->out_text->length, err_length = child->err_text->length;
  child_close_input(child);
  // With the leader gone, open pipes show that others in its group are still tidying up.
  while ((!child_has_exited(child) || child->err >= 0) && clock_seconds() < deadline) {
    pump(child, deadline, false);
    if (hear_errors && child->err_text->length > err_length)
      hear_errors((Span){child->err_text->text + err_length, child->err_text->length - err_length});
    child->out_text->length = out_length;
    child->err_text->length = err_length;
  }
}

void child_terminate(Child *child) {
  child_drain(child);
  kill(-child->pid, SIGTERM);
  child_await_exit(child, clock_seconds() + TERMINATE_SECONDS, NULL);
}

static int kill_family(const Child *child) {
  int status = 0;
  if (!child_has_exited(child))
    kill(child->pid, SIGKILL);
  kill(-child->pid, SIGKILL);
  waitpid(child->pid, &status, 0);
  // The rest of the group has been adopted. Waiting for it frees its ports for the next job.
  while (kill(-child->pid, SIGKILL) == 0 && waitpid(-child->pid, NULL, 0) > 0)
    continue;
  return status;
}

int child_end(Child *child) {
  const int status = child->pid ? kill_family(child) : 0;
  strays_end(&child->mark);
  child_drain(child);
  close_end(&child->in);
  close_end(&child->out);
  close_end(&child->err);
  close_end(&child->exit_watch);
  child->pid = 0;
  return status;
}
