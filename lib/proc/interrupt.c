#include "proc/interrupt.h"

#include "core/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

static atomic_int caught;
static int descriptor = -1;

static void note_signal(int number) {
  const int saved = errno;
  const uint64_t one = 1;
  caught = number;
  const ssize_t written = write(descriptor, &one, sizeof one);
  (void)written;
  errno = saved;
}

bool interrupt_catch(Error *error) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  if (descriptor >= 0)
    return true;
  descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (descriptor < 0)
    return FAIL(error, "cannot watch for signals: %s", strerror(errno));
  const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
  for (size_t i = 0; i < LENGTH(signals); i++) {
    struct sigaction before;
    sigaction(signals[i], NULL, &before);
    // A shell makes background commands ignore SIGINT, yet one sent on purpose should count.
    if (before.sa_handler != SIG_IGN || signals[i] == SIGINT)
      sigaction(signals[i], &action, NULL);
  }
  return true;
}

int interrupt_signal(void) { return caught; }

int interrupt_descriptor(void) { return descriptor; }

void interrupt_resend(void) {
  const int number = caught;
  if (!number)
    return;
  signal(number, SIG_DFL);
  raise(number);
}
