#include "delivery.h"

#include "core/memory.h"
#include "core/output.h"
#include "proc/interrupt.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WANTED_PIPE_BYTES = 1 << 20, FINISH_LINE_MILLISECONDS = 10000 };

static long pipe_bytes; // 0 unless standard output is a pipe

void delivery_start(void) {
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, WANTED_PIPE_BYTES);
  const int size = fcntl(STDOUT_FILENO, F_GETPIPE_SZ);
  pipe_bytes = size > 0 ? size : 0;
}

// What the pipe surely takes without blocking; 0 after giving up on its reader.
static size_t await_room(bool in_mid_line) {
  int queued = 0;
  ioctl(STDOUT_FILENO, FIONREAD, &queued);
  const long page = sysconf(_SC_PAGESIZE);
  const long room = pipe_bytes - 2 * (queued + page); // its pages may be half empty
  if (room > PIPE_BUF)
    return (size_t)room;
  struct pollfd watched[] = {{.fd = STDOUT_FILENO, .events = POLLOUT},
                             {.fd = interrupt_descriptor(), .events = POLLIN}};
  while (!watched[0].revents && !interrupt_signal())
    poll(watched, LENGTH(watched), -1);
  if (!watched[0].revents)
    poll(watched, 1, in_mid_line ? FINISH_LINE_MILLISECONDS : 0);
  return watched[0].revents ? PIPE_BUF : 0;
}

bool delivery_flush(Error *error) {
  if (pipe_bytes == 0)
    return output_flush(error);
  Span rest = buffer_span(output_buffer());
  output_buffer()->length = 0;
  for (bool in_mid_line = false; rest.length;) {
    const size_t room = await_room(in_mid_line);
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
