#include "roy-exec/delivery.h"

#include "core/output.h"
#include "core/progress.h"
#include "proc/interrupt.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WANTED_PIPE_BYTES = 1 << 20, LONGEST_PAUSE_MILLISECONDS = 100 };
static const double FINISH_LINE_SECONDS = 10;

static long pipe_bytes; // 0 unless standard output is a pipe

void delivery_start(void) {
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, WANTED_PIPE_BYTES);
  const int size = fcntl(STDOUT_FILENO, F_GETPIPE_SZ);
  pipe_bytes = size > 0 ? size : 0;
}

// What the pipe surely takes without blocking, given that its pages may be half empty.
static size_t free_bytes(bool when_empty) {
  int queued = 0;
  if (!when_empty)
    ioctl(STDOUT_FILENO, FIONREAD, &queued);
  const long room = pipe_bytes - 2 * (queued + sysconf(_SC_PAGESIZE));
  return room > 0 ? (size_t)room : 0;
}

// Waits for room for a whole line, or for as much of it as the pipe can hold. Returns the room, or
// 0 after a signal.
static size_t await_room(size_t line_bytes, bool in_mid_line) {
  const size_t needed = line_bytes < free_bytes(true) ? line_bytes : free_bytes(true);
  const bool is_atomic = needed <= PIPE_BUF;
  double give_up_at = INFINITY;
  for (int pause = 1;; pause += pause < LONGEST_PAUSE_MILLISECONDS) {
    const size_t room = free_bytes(false);
    if (room >= needed && room >= PIPE_BUF)
      return room;
    // A pipe tells only of room for PIPE_BUF bytes, so a longer line has to keep asking.
    struct pollfd output = {.fd = STDOUT_FILENO, .events = is_atomic ? POLLOUT : 0};
    if (poll(&output, 1, pause) > 0)
      return PIPE_BUF;
    if (interrupt_signal())
      give_up_at = fmin(give_up_at, clock_seconds() + (in_mid_line ? FINISH_LINE_SECONDS : 0));
    if (clock_seconds() >= give_up_at)
      return 0;
  }
}

bool delivery_flush(Error *error) {
  if (pipe_bytes == 0)
    return output_flush(error);
  Span rest = buffer_span(output_buffer());
  output_buffer()->length = 0;
  for (bool in_mid_line = false; rest.length;) {
    const char *const first = memchr(rest.text, '\n', rest.length);
    const size_t room = await_room((size_t)(first + 1 - rest.text), in_mid_line);
    Span part = {rest.text, room < rest.length ? room : rest.length};
    const char *const last = memrchr(part.text, '\n', part.length);
    if (room == 0 || (!last && !in_mid_line && interrupt_signal()))
      return FAIL(error, "interrupted");
    in_mid_line = !last;
    if (last)
      part.length = (size_t)(last + 1 - part.text);
    if (!write_all(STDOUT_FILENO, part, "standard output", error))
      return false;
    rest = (Span){rest.text + part.length, rest.length - part.length};
  }
  return true;
}
