#include "core/output.h"

#include "core/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { OUTPUT_BATCH = 64 << 10 };

static Buffer pending;

Buffer *output_buffer(void) { return &pending; }

bool output_is_terminal(void) {
  static _Atomic int terminal = -1;
  if (terminal < 0)
    terminal = isatty(STDOUT_FILENO);
  return terminal;
}

static bool reader_went_away(Error *error) {
  error_set(error, "standard output was closed");
  error->reader_gone = true;
  return false;
}

bool write_all(int descriptor, Span bytes, const char *name, Error *error) {
  while (bytes.length) {
    const ssize_t written = write(descriptor, bytes.text, bytes.length);
    if (written >= 0)
      bytes = (Span){bytes.text + written, bytes.length - (size_t)written};
    else if (errno == EAGAIN)
      poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    else if (errno == EPIPE && descriptor == STDOUT_FILENO)
      return reader_went_away(error);
    else if (errno != EINTR)
      return FAIL(error, "%s: %s", name, strerror(errno));
  }
  return true;
}

bool output_flush(Error *error) {
  if (pending.length && output_is_terminal())
    progress_clear();
  const Span bytes = buffer_span(&pending);
  pending.length = 0;
  return write_all(STDOUT_FILENO, bytes, "standard output", error);
}

bool output_commit(Error *error) {
  return (pending.length < OUTPUT_BATCH && !output_is_terminal()) || output_flush(error);
}

bool output_check_reader(Error *error) {
  struct pollfd output = {.fd = STDOUT_FILENO};
  poll(&output, 1, 0);
  return !(output.revents & (POLLERR | POLLHUP)) || reader_went_away(error);
}

bool output_await_input(int descriptor, Error *error) {
  if (!output_flush(error))
    return false;
  struct pollfd watched[] = {{.fd = descriptor, .events = POLLIN}, {.fd = STDOUT_FILENO}};
  poll(watched, 2, -1);
  if (watched[1].revents & POLLNVAL)
    return FAIL(error, "standard output: %s", strerror(EBADF));
  return watched[1].revents == 0 || reader_went_away(error);
}

bool file_write(const char *path, Span bytes, Error *error) {
  const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return FAIL(error, "%s: %s", path, strerror(errno));
  const bool written = write_all(descriptor, bytes, path, error);
  if (close(descriptor) != 0 && written)
    return FAIL(error, "%s: %s", path, strerror(errno));
  return written;
}
