#include "core/progress.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static atomic_bool showing;

static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double clock_seconds(void) { return seconds_on(CLOCK_MONOTONIC); }

bool progress_due(void) {
  static _Atomic int terminal = -1;
  static _Atomic double next_time;
  if (terminal < 0) {
    next_time = seconds_on(CLOCK_MONOTONIC_COARSE) + 1;
    terminal = isatty(STDERR_FILENO);
  }
  if (!terminal)
    return false;
  const double now = seconds_on(CLOCK_MONOTONIC_COARSE);
  if (now < next_time)
    return false;
  next_time = now + 0.2;
  return true;
}

void progress_show(const char *format, ...) {
  char message[200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);

  Buffer line = {0};
  text_add(&line, span_of(message));
  // Wrapping is off meanwhile: a line wider than the terminal could not be erased.
  fprintf(stderr, "\r\033[?7l%s\033[K\033[?7h", buffer_string(&line));
  buffer_free(&line);
  showing = true;
}

void progress_clear(void) {
  if (atomic_exchange(&showing, false))
    fputs("\r\033[K", stderr);
}
